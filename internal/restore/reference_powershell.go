package restore

import (
	"strings"
)

// referenceInPowerShell is referenceInPOSIX for PowerShell. It turns the string or the bare word around
// a mask into an expandable string, since PowerShell does not concatenate adjacent strings.
func (r *Restorer) referenceInPowerShell(command string, masks []commandMask) string {
	var replacements []replacement
	for _, m := range masks {
		start := strings.Index(command, m.placeholder)
		end := start + len(m.placeholder)
		from, to, opening := findPowerShellString(command, start)
		before := strings.NewReplacer("`\"", `"`, "''", "'").Replace(command[from+len(opening) : start])
		secret, ok := escapeForArgument(m.value, before[strings.LastIndexByte(before, '\n')+1:], command[end:], false)
		variable, path := r.findReference(secret, command)
		if !ok || variable == "" && path == "" {
			return ""
		}
		reference := "${env:" + variable + "}"
		if variable == "" {
			reference = "$(Get-Content -Raw '" + strings.ReplaceAll(path, "'", "''") + "')"
		}
		replacements = append(replacements, replacement{start, end, reference})
		replacements = append(replacements, makeExpandable(command, from, to, opening)...)
	}
	return applyReplacements(command, replacements)
}

// findPowerShellString returns the bounds and the opening quote of the string or bare word that contains offset.
func findPowerShellString(command string, offset int) (from, to int, opening string) {
	for i := 0; i <= offset; i++ {
		if command[i] == '`' {
			i++
			continue
		}
		if command[i] != '\'' && command[i] != '"' {
			continue
		}
		from, opening = i, command[i:i+1]
		closing := opening
		if i > 0 && command[i-1] == '@' {
			from, opening, closing = i-1, "@"+opening, "\n"+opening+"@"
		}
		for i++; i < len(command); i++ {
			isDoubled := len(opening) == 1 && strings.HasPrefix(command[i:], closing+closing)
			if isDoubled || command[i] == '`' && strings.HasSuffix(opening, `"`) {
				i++
			} else if strings.HasPrefix(command[i:], closing) {
				break
			}
		}
		if i += len(closing) - 1; i > offset {
			return from, min(i+1, len(command)), opening
		}
	}
	const separators = " \t\r\n;|(){},"
	from, to = strings.LastIndexAny(command[:offset], separators)+1, offset+strings.IndexAny(command[offset:]+" ", separators)
	if strings.HasPrefix(command[from:], "$") { // $name=MASK
		from += strings.IndexByte(command[from:offset], '=') + 1
	}
	return from, to, ""
}

// makeExpandable returns the replacements that turn command[from:to], which starts with opening, into an equivalent double-quoted string.
func makeExpandable(command string, from, to int, opening string) (replacements []replacement) {
	if opening == "" {
		return []replacement{{from, from, `"`}, {to, to, `"`}}
	}
	if strings.HasSuffix(opening, `"`) {
		return nil
	}
	first, last := from+len(opening)-1, to-len(opening)
	replacements = []replacement{{first, first + 1, `"`}, {last, last + 1, `"`}}
	for i := first + 1; i < last; i++ {
		switch c := command[i]; {
		case c == '$' || c == '`' || c == '"' && opening == "'":
			replacements = append(replacements, replacement{i, i + 1, "`" + string(c)})
		case c == '\'' && opening == "'":
			replacements = append(replacements, replacement{i, i + 2, "'"})
			i++
		}
	}
	return replacements
}
