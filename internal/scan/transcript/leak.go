package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan"
)

// A Leak is one distinct secret. It never contains the value.
type Leak struct {
	Rule        string        `json:"rule"`
	Name        string        `json:"name,omitempty"` // its variable, or the label that precedes it
	Severity    scan.Severity `json:"severity"`
	Message     string        `json:"message"`
	First       time.Time     `json:"first"`
	Last        time.Time     `json:"last"`
	Occurrences []Occurrence  `json:"places"` // by file
}

// An Occurrence is a file that contains a secret.
type Occurrence struct {
	Agent      string    `json:"agent"`
	File       string    `json:"file"`
	Line       int       `json:"line,omitempty"` // the first; 0 in a database or a JSON document
	Count      int       `json:"count"`
	Time       time.Time `json:"time"`           // the timestamp of that line, or else the file's modification time
	SkipReason string    `json:"kept,omitempty"` // why scrubbing does not mask the secret there
}

// A fileMatch is a match with its file.
type fileMatch struct {
	*match
	file
}

func collectLeaks(results []fileResult) []Leak {
	byIdentity := map[string][]fileMatch{}
	for _, r := range results {
		for identity, m := range r.matches {
			byIdentity[identity] = append(byIdentity[identity], fileMatch{m, r.file})
		}
	}
	leaks := []Leak{}
	for _, matches := range mergeFragments(byIdentity) {
		leaks = append(leaks, newLeak(matches))
	}
	slices.SortStableFunc(leaks, func(a, b Leak) int {
		return cmp.Or(b.Severity.Compare(a.Severity), b.Last.Compare(a.Last),
			cmp.Compare(a.Occurrences[0].File, b.Occurrences[0].File), cmp.Compare(a.Occurrences[0].Line, b.Occurrences[0].Line), cmp.Compare(a.Rule, b.Rule))
	})
	return leaks
}

// mergeFragments groups the matches of a secret that a preview truncated or a database column extended.
func mergeFragments(byIdentity map[string][]fileMatch) (groups [][]fileMatch) {
	const minPrefixLength = 16 // two secrets do not share this many bytes by chance
	var prefix string
	for _, identity := range slices.Sorted(maps.Keys(byIdentity)) {
		matches := byIdentity[identity]
		extends := len(prefix) >= minPrefixLength && strings.HasPrefix(identity, prefix)
		if extends {
			groups[len(groups)-1] = append(groups[len(groups)-1], matches...)
		} else {
			groups = append(groups, matches)
		}
		if !extends || slices.ContainsFunc(matches, func(m fileMatch) bool { return m.format != database }) {
			prefix = identity
		}
	}
	return groups
}

func newLeak(matches []fileMatch) Leak {
	slices.SortStableFunc(matches, func(a, b fileMatch) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.line, b.line)) })
	leak := Leak{First: matches[0].first}
	var span redact.Span
	for _, m := range matches {
		span, leak.Name = cmp.Or(span, m.span), cmp.Or(m.span.Name, leak.Name, m.label)
		leak.First, leak.Last = minTime(leak.First, m.first), maxTime(leak.Last, m.last)
		if n := len(leak.Occurrences); n == 0 || leak.Occurrences[n-1].File != m.path {
			leak.Occurrences = append(leak.Occurrences, Occurrence{Agent: m.agent, File: m.path, Line: m.line, Time: m.first})
		}
		occurrence := &leak.Occurrences[len(leak.Occurrences)-1]
		occurrence.Count, occurrence.SkipReason = occurrence.Count+m.count, cmp.Or(occurrence.SkipReason, m.describeSkipReason())
	}
	leak.Rule = cmp.Or(span.Rule, redact.RuleKnown)
	leak.Severity, leak.Message = scan.DescribeSpan(span)
	return leak
}

func (m fileMatch) describeSkipReason() string {
	switch {
	case m.format == database:
		return "a database"
	case m.format == compressedLines:
		return "a compressed file"
	case m.signed:
		return "signed reasoning"
	default:
		return ""
	}
}
