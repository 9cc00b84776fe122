package rules

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// A FileFormat is the syntax of a secret file. The values up to YAMLFormat are those of a source's format key.
type FileFormat string

// The file formats.
const (
	DotenvFormat     FileFormat = "dotenv"
	JSONFormat       FileFormat = "json"
	PropertiesFormat FileFormat = "properties"
	NpmrcFormat      FileFormat = "npmrc"
	INIFormat        FileFormat = "ini"
	TOMLFormat       FileFormat = "toml"
	YAMLFormat       FileFormat = "yaml"

	ShellFormat     FileFormat = "shell" // a script that may assign variables
	NetrcFormat     FileFormat = "netrc"
	URLListFormat   FileFormat = "urls"    // one URL with credentials per line
	ColumnsFormat   FileFormat = "columns" // colon-separated; see PathRule.Columns
	KeyFormat       FileFormat = "key"     // a private key, usually PEM
	BareValueFormat FileFormat = "token"   // the whole content is the secret
	TextFormat      FileFormat = "text"    // any other text, in which only the redactor can locate secrets
	BinaryFormat    FileFormat = "binary"
)

// A formatSuffixes lists the path suffixes of a format that has a parser. An extension overrides
// [PathRule.Format]; a sourceDefault does not, since admin.conf is YAML despite its suffix.
type formatSuffixes struct {
	format                     FileFormat
	extensions, sourceDefaults wordset.Set
}

var parsedFormats = []formatSuffixes{
	{JSONFormat, ".json .jsonc", ".json5 .dockercfg"},
	{YAMLFormat, ".yaml .yml", ".kube/config kubeconfig .gem/credentials"},
	{TOMLFormat, ".toml", ".cargo/credentials"},
	{PropertiesFormat, ".properties", ""},
	{NpmrcFormat, "", "npmrc"},
	{INIFormat, "", ".ini .cfg .cnf .conf .pypirc .s3cfg .boto .databrickscfg .gitconfig .aws/credentials .aws/config"},
	{DotenvFormat, "", ""},
}

// HasParser reports whether a configured source can have format f.
func (f FileFormat) HasParser() bool {
	return slices.ContainsFunc(parsedFormats, func(row formatSuffixes) bool { return row.format == f })
}

// DetectFormat returns the format of file, which r matches.
func (r *PathRule) DetectFormat(file string) FileFormat {
	if hasAnySuffix(file, ".db") {
		return BinaryFormat
	}
	if i := slices.IndexFunc(parsedFormats, func(row formatSuffixes) bool { return hasAnySuffix(file, row.extensions) }); i >= 0 {
		return parsedFormats[i].format
	}
	return r.Format
}

// DetectSourceFormat returns the format of a configured source that has no format key. file is slash-separated.
func DetectSourceFormat(file string) FileFormat {
	for _, row := range parsedFormats {
		if hasAnySuffix(file, row.extensions) || hasAnySuffix(file, row.sourceDefaults) {
			return row.format
		}
	}
	return DotenvFormat
}

func hasAnySuffix(file string, suffixes wordset.Set) bool {
	file = strings.ToLower(file)
	return slices.ContainsFunc(slices.Collect(suffixes.All()), func(suffix string) bool { return strings.HasSuffix(file, suffix) })
}
