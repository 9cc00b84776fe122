package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

const minRounds = 5

// A result holds medians in milliseconds, or in MiB. Zero means not measured.
type result struct{ subject, baseline, peer float64 }

func (r harness) measureGroup(g group) (results []result, err error) {
	results = make([]result, len(g.rows))
	for i, row := range g.rows {
		if results[i], err = r.measure(g, row); err != nil {
			return nil, fmt.Errorf("%s, %s %s: %w", g.name, row.label, row.column, err)
		}
	}
	return results, nil
}

func (r harness) measure(g group, row row) (result, error) {
	s, err := r.setUpFixture(row)
	if err != nil {
		return result{}, err
	}
	programs := [][]string{slices.Concat(g.subject.argv, row.args)}
	if err := s.checkOutput(programs[0], row); err != nil {
		return result{}, err
	}
	if g.baseline.argv != nil {
		programs = append(programs, g.baseline.argv)
	}
	medians, err := s.measureInterleaved(g.metric, programs...)
	if err != nil {
		return result{}, err
	}
	res := result{subject: medians[0]}
	if g.baseline.argv != nil {
		res.baseline = medians[1]
	}
	// A peer is measured separately, because it would use most of the time budget and evict the caches.
	if r.peers && row.peer {
		if err := s.checkPeer(g.peer.argv); err != nil {
			return result{}, err
		}
		if medians, err = s.measureInterleaved(g.metric, g.peer.argv); err != nil {
			return result{}, err
		}
		res.peer = medians[0]
	}
	return res, nil
}

func (s fixture) checkOutput(argv []string, row row) error {
	var stdout strings.Builder
	out, err := s.run(argv, &stdout)
	switch {
	case err != nil:
		return err
	case out.status != row.status:
		return fmt.Errorf("%s exited with %d, not %d", argv[0], out.status, row.status)
	case !strings.Contains(stdout.String(), row.expectedOutput):
		return fmt.Errorf("%s did not print %q", argv[0], row.expectedOutput)
	}
	return nil
}

// checkPeer accepts a failing status only together with a report of findings.
func (s fixture) checkPeer(argv []string) error {
	var stdout strings.Builder
	out, err := s.run(argv, &stdout)
	if err == nil && out.status != 0 && stdout.Len() == 0 {
		return fmt.Errorf("%s exited with %d", argv[0], out.status)
	}
	return err
}

// measureInterleaved runs programs in shuffled rounds, so that changes in system load affect all
// equally, and returns the median of each.
func (s fixture) measureInterleaved(m metric, programs ...[]string) ([]float64, error) {
	samples := make([][]float64, len(programs))
	for start := time.Now(); len(samples[0]) < minRounds || time.Since(start) < s.budget; {
		for _, i := range rand.Perm(len(programs)) {
			sample, err := s.measureOnce(m, programs[i])
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	medians := make([]float64, len(programs))
	for i, all := range samples {
		slices.Sort(all)
		medians[i] = all[len(all)/2]
	}
	return medians, nil
}

func (s fixture) measureOnce(m metric, argv []string) (float64, error) {
	if m == peakMemory {
		var stdout strings.Builder
		if _, err := s.run(slices.Concat([]string{"peak", s.lookPath(argv[0])}, argv[1:]), &stdout); err != nil {
			return 0, err
		}
		peak, err := strconv.ParseFloat(stdout.String(), 64)
		if err != nil {
			return 0, fmt.Errorf("%s failed", argv[0])
		}
		return peak / (1 << 20), nil
	}
	out, err := s.run(argv, nil)
	if m == cpuTime {
		return out.cpu.Seconds() * 1000, err
	}
	return out.wall.Seconds() * 1000, err
}
