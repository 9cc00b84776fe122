package config

import "secrets-guard/internal/process"

// An Outline is the content of one unmerged file, with the line numbers that an editor needs.
type Outline struct {
	Sources []Source
	Allow   []Allow // for every project
	Tables  []Table // tables with a header; excludes the items of an inline list
}

// A Table is a [[source]] or an [[allow]] entry. Both fields are zero if the entry is ignored.
type Table struct {
	Line   int
	Source Source
	Allow  Allow
}

// Parse returns the outline of UTF-8 text, or its problems if it is invalid. The text is the user's file
// if path is [UserFile], and a project's file otherwise.
func Parse(env process.Env, root, path string, text []byte) (Outline, []Problem) {
	emptyDecoder := decoder{path: path, home: env.Home(), untrusted: path != UserFile(env), Root: root}
	fileDecoder := emptyDecoder
	if fileDecoder.decode(text); fileDecoder.invalid {
		return Outline{}, fileDecoder.Problems
	}
	outline := Outline{Sources: fileDecoder.Sources, Allow: fileDecoder.Allow}
	tables, _ := scanTables(text)
	for _, t := range tables[1:] {
		tableDecoder, entry := emptyDecoder, Table{Line: t.line}
		if tableDecoder.decodeTable(t); len(tableDecoder.Sources) > 0 {
			entry.Source = tableDecoder.Sources[0]
		} else if len(tableDecoder.Allow) > 0 {
			entry.Allow = tableDecoder.Allow[0]
		}
		outline.Tables = append(outline.Tables, entry)
	}
	return outline, nil
}
