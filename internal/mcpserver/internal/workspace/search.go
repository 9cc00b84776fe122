package workspace

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Hit is a matching line. Path and Text are masked.
type Hit struct {
	Path string
	Line int
	Text string
}

// Matches is the result of a search.
type Matches struct {
	Hits     []Hit // sorted by path and line
	TooLarge int   // the number of visited files that exceed [MaxFileMiB]
}

// Search returns the first matching lines, and stops once it has limit of them. It scans only masked
// text, so no result, count or delay depends on a secret's value.
func (w *Workspace) Search(ctx context.Context, selection Selection, q Query, limit int) (matches Matches, err error) {
	const batchSize = 256 // keeps every core busy, and wastes little work past limit
	paths, err := w.listCandidates(ctx, selection)
	workerBuffers := make([]buffers, runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(paths, batchSize) {
		results := make([]Matches, len(batch))
		runParallel(len(workerBuffers), len(batch), func(worker, i int) {
			results[i] = w.searchFile(batch[i], q, limit-len(matches.Hits), &workerBuffers[worker])
		})
		for _, result := range results {
			matches.Hits = append(matches.Hits, result.Hits...)
			matches.TooLarge += result.TooLarge
		}
		if err = ctx.Err(); err != nil || len(matches.Hits) >= limit {
			break
		}
	}
	return matches, err
}

func (w *Workspace) searchFile(path string, q Query, limit int, b *buffers) (matches Matches) {
	file, ok := w.statIfVisible(path)
	if !ok {
		return matches
	}
	masked, err := w.readMasked(file, b)
	if errors.Is(err, errTooLarge) {
		matches.TooLarge++
	}
	for lineNumber, text := range q.findLines(masked, b) {
		if matches.Hits = append(matches.Hits, Hit{w.redactor.MaskString(path), lineNumber, text}); len(matches.Hits) == limit {
			break
		}
	}
	return matches
}

// runParallel calls work for each index below count. It propagates a panic to the caller, because an
// unrecovered one would print its value and terminate the server.
func runParallel(workerCount, count int, work func(worker, i int)) {
	var next atomic.Int64
	var failed atomic.Bool
	var group sync.WaitGroup
	for worker := range workerCount {
		group.Go(func() {
			defer func() { failed.CompareAndSwap(false, recover() != nil) }()
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				work(worker, i-1)
			}
		})
	}
	if group.Wait(); failed.Load() {
		panic("a search failed")
	}
}
