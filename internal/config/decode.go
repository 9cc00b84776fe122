package config

import (
	"cmp"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// maxProblems bounds the length of a hook's message for a corrupt file.
const maxProblems = 10

// A decoder validates one file and keeps its valid entries.
type decoder struct {
	Config
	path, home string
	untrusted  bool // set for the project's file
	invalid    bool
	globCount  int // globs so far, with alternatives expanded
}

func (d *decoder) decode(data []byte) {
	tables, invalidLines := scanTables(data)
	for _, line := range invalidLines {
		d.fail(setting{line: line}, "not valid TOML; text needs quotes, and a path with backslashes needs single quotes")
	}
	for _, s := range d.checkDuplicates(tables[0].settings) {
		d.decodeTopLevel(s)
	}
	for _, t := range tables[1:] {
		if (t.key == "source" || t.key == "allow") && tables[0].countKeys(t.key) > 0 {
			d.fail(t.setting, "set twice, as a list and as a table")
		}
		d.decodeTable(t)
	}
	slices.SortStableFunc(d.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
}

func (d *decoder) decodeTopLevel(s setting) {
	if d.untrusted && (s.key == "mode" || s.key == "log") {
		d.ignore(s, "only the user's file may set it")
		return
	}
	switch s.key {
	case "version":
		if s.value != integer(strconv.Itoa(Version)) {
			d.fail(s, fmt.Sprintf("must be %d; a later version needs a later release", Version))
		}
	case "mode":
		d.Mode = cmp.Or(decodeEnum(d, s, Guard, Strict, MaskOnly), d.Mode)
	case "mask_emails":
		d.decodeBool(s, &d.MaskEmails)
	case "log":
		d.decodeBool(s, &d.Log)
	case "secret_paths":
		for _, item := range d.decodeList(s) {
			if glob := d.decodeGlob(item); glob != "" {
				d.SecretPaths = append(d.SecretPaths, glob)
			}
		}
	case "source", "allow":
		for _, item := range d.decodeList(s) {
			settings, _ := item.value.([]setting)
			d.decodeTable(table{setting: item, repeatable: true, settings: settings})
		}
	default:
		d.fail(s, "unknown key; use version, mode, secret_paths, mask_emails or log")
	}
}

func (d *decoder) decodeTable(t table) {
	switch t.key {
	case "source":
		d.decodeSource(t)
	case "allow":
		d.decodeAllow(t)
	default:
		d.fail(t.setting, "unknown table; use [[source]] or [[allow]]")
		return
	}
	if !t.repeatable {
		d.fail(t.setting, "needs double brackets")
	}
}

func (d *decoder) decodeSource(t table) {
	source := Source{Position: Position{d.path, t.line}}
	var file setting
	for _, s := range d.checkDuplicates(t.settings) {
		switch s.key {
		case "env":
			source.Env = d.decodeName(s)
		case "name":
			source.Name = d.decodeName(s)
		case "file":
			file = s
		case "key":
			source.Key = d.decodeString(s)
		case "format":
			source.Format = decodeEnum(d, s, Dotenv, JSON, Properties, Npmrc, INI, TOML, YAML)
		default:
			d.fail(s, "unknown key in [[source]]; use env, file, key, format or name, and put settings above the first table")
		}
	}
	switch {
	case t.countKeys("env", "file") != 1:
		d.fail(t.setting, "needs either env or file")
	case t.countKeys("env") == 1 && t.countKeys("key", "format") > 0:
		d.fail(t.setting, "key and format go with file, not with env")
	case t.countKeys("file") == 1:
		source.Path = d.decodeAbsolutePath(file)
		source.Format = cmp.Or(source.Format, FormatOf(source.Path))
		if source.Key == "" && (source.Format != Dotenv || source.Name != "") {
			d.fail(t.setting, "needs a key, unless it is a whole dotenv file with no name")
			return
		}
	}
	if source.Env != "" || source.Path != "" {
		d.Sources = append(d.Sources, source)
	}
}

func (d *decoder) decodeAllow(t table) {
	var allow Allow
	for _, s := range d.checkDuplicates(t.settings) {
		switch s.key {
		case "project":
			allow.Project = d.decodeProject(s)
		case "path":
			allow.Path = d.decodeGlob(s)
		case "command":
			allow.Command = d.decodeString(s)
		case "pattern":
			allow.Pattern = d.decodeString(s)
			if _, err := syntax.Parse(allow.Pattern, syntax.Perl); err != nil {
				d.fail(s, "not a valid regular expression")
			}
		default:
			d.fail(s, "unknown key in [[allow]]; use project, path, command or pattern, and put settings above the first table")
		}
	}
	if t.countKeys("path", "command", "pattern") != 1 {
		d.fail(t.setting, "needs exactly one of path, command and pattern")
	}
	if d.untrusted {
		allow.Project = d.Root
	}
	if allow != (Allow{Project: allow.Project}) {
		d.Allow = append(d.Allow, allow)
	}
}

// countKeys returns how many of keys the table sets.
func (t table) countKeys(keys ...string) (n int) {
	for _, key := range keys {
		if slices.ContainsFunc(t.settings, func(s setting) bool { return s.key == key }) {
			n++
		}
	}
	return n
}

// checkDuplicates reports each key that is set twice, and returns settings unchanged.
func (d *decoder) checkDuplicates(settings []setting) []setting {
	seen := make(map[string]bool)
	for _, s := range settings {
		if seen[s.key] {
			d.fail(s, "set twice")
		}
		seen[s.key] = true
	}
	return settings
}

// fail reports an error and marks the file as invalid.
func (d *decoder) fail(s setting, message string) {
	d.invalid = true
	d.report(s, message)
}

// ignore reports a valid setting that is not permitted in a project's file.
func (d *decoder) ignore(s setting, reason string) { d.report(s, "ignored: "+reason) }

func (d *decoder) report(s setting, message string) {
	if len(d.Problems) == maxProblems {
		return
	}
	// Text in the position of a key may be a pasted secret.
	const maxKeyLength = 24
	if len(s.key) > maxKeyLength || strings.Trim(s.key, letters+"_-.") != "" {
		s.key = ""
	}
	d.Problems = append(d.Problems, Problem{Position: Position{d.path, s.line}, Key: s.key, Message: message})
}
