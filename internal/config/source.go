package config

import (
	"path/filepath"
	"strings"

	"secrets-guard/rules"
)

// A Source locates a secret: the variable Env, Key in the file at Path, or, without Key, every value of
// that dotenv file.
type Source struct {
	Env      string
	Path     string // absolute
	Key      string
	Format   Format   // set whenever Path is
	Name     string   // the name in the mask; empty for the variable's or key's own name
	Position Position // where the source is declared
}

// IsNameRune reports whether the name in a mask may contain r. Such a character needs no escape in JSON
// and does not end the mask.
func IsNameRune(r rune) bool { return strings.ContainsRune(letters+"0123456789_.-", r) }

// A Format is the syntax of a source file.
type Format string

// The formats.
const (
	Dotenv     Format = "dotenv"
	JSON       Format = "json"
	Properties Format = "properties"
	Npmrc      Format = "npmrc"
	INI        Format = "ini"
	TOML       Format = "toml"
	YAML       Format = "yaml"
)

// FormatOf returns the format that the name of path indicates. The default is Dotenv.
func FormatOf(path string) Format {
	return Format(rules.DetectSourceFormat(filepath.ToSlash(path)))
}
