package redact

import (
	"sync"
	"sync/atomic"

	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/literal"
)

// The approximate costs, in nanoseconds, that decide when to index all values.
const (
	indexCostPerValue     = 4000
	selectionCostPerValue = 30
	selectionCostPerByte  = 4
)

// An indexCache returns an index that has the known values that a text needs. A hook's texts
// are short, so it indexes only the values that a [literal.Selector] cannot rule out, until
// selecting has cost as much as indexing all of them.
type indexCache struct {
	values   []Value
	complete atomic.Pointer[index]

	mu       sync.Mutex
	selector *literal.Selector
	partial  *index // of the selector's selection
	cost     int
}

// getIndex returns the index for a scan of window in text. A nil cache has no values.
func (k *indexCache) getIndex(text []byte, window *lex.Window) *index {
	if k == nil {
		return getBuiltinIndex()
	}
	if complete := k.complete.Load(); complete != nil {
		return complete
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	// The end of a stream may be the start of any value.
	if window.Input == lex.InputEnded && k.cost+selectionCostPerByte*len(text) < indexCostPerValue*len(k.values) {
		return k.selectIndex(text)
	}
	if k.complete.Load() == nil {
		k.complete.Store(getBuiltinIndex().withValues(k.values))
		k.selector, k.partial = nil, nil
	}
	return k.complete.Load()
}

func (k *indexCache) selectIndex(text []byte) *index {
	if k.selector == nil {
		k.selector = literal.NewSelector(k.values)
	}
	if k.selector.IsTooShort(text) {
		return getBuiltinIndex()
	}
	k.cost += selectionCostPerByte*len(text) + selectionCostPerValue*len(k.values)
	if k.selector.Select(text) || k.partial == nil {
		selection := k.selector.Selection()
		k.partial = getBuiltinIndex().withValues(selection)
		k.cost += indexCostPerValue * len(selection)
	}
	return k.partial
}
