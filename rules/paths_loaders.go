package rules

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// LoadedFile is the rule for a file that a program loads variables from, whatever its name.
var LoadedFile = PathRule{ID: "dotenv", Encoding: Pairs, Format: ShellFormat}

// The ways to name a file of variables.
const (
	// IncludeCommands are the commands of a shell or of direnv whose first operand is such a file.
	IncludeCommands wordset.Set = ". source dotenv dotenv_if_exists source_env source_env_if_exists"
	// EnvFileFlags take such a file in any program.
	EnvFileFlags wordset.Set = "--env-file --env-file-if-exists --envfile --env_file --dotenv --dotenv-path --from-env-file"
	// EnvFileLoaders also accept LoaderFileFlags.
	EnvFileLoaders  wordset.Set = "dotenvx dotenv dotenv-cli env-cmd godotenv foreman honcho"
	LoaderFileFlags wordset.Set = "-f -e --file --env"
)

const fixtureDirectories wordset.Set = "test tests testdata __tests__ spec fixture fixtures __fixtures__ doc docs example examples sample samples"

// IsFixtureDirectory reports whether dir, which is slash-separated and relative to the project root, is
// one whose secret files usually contain placeholders.
func IsFixtureDirectory(dir string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(dir), "/"), fixtureDirectories.Contains)
}

// IsUserWritten reports whether users choose the keys in the files of r, so that a secret may have any name.
func (r *PathRule) IsUserWritten() bool {
	return wordset.Set("dotenv secrets-file configured-path mounted-secret").Contains(r.ID)
}
