package lex

// A KeyState is the end of a line in the body of a private key. A body has no size
// limit, so a stream resumes from here and not from the first marker.
type KeyState struct {
	Offset int // 0 if there is no such line
	InDiff bool
}

// LiteralProgress keeps the search for known values from retrying the same offsets in a repetitive text.
type LiteralProgress struct {
	KnownStart, KnownEnd int // of the latest match, from its first line to its last
	FirstAnchorEnd       int // of the latest hit for the start of a value
	WrappedEnd           int // where the latest search for a value's start before a line break ended
}
