package lex

// A Matcher confirms the prefilter's hits of its Literals and adds their spans to a [Cursor].
// Matchers that have a hit at the same offset run in the order of their registration.
type Matcher struct {
	// Literals have at least 3 bytes. The prefilter compares only the first 8, so Match
	// must check the rest of a longer literal if it matters.
	Literals   []string
	IgnoreCase bool
	// Match is called with the offset of a hit. c.HitStart, c.HitEnd and c.HitLiteral describe the hit.
	Match func(c *Cursor, offset int)
}
