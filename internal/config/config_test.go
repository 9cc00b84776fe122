package config

import (
	"os"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

const userFile = "~/.config/secrets-guard/config.toml"

const completeFile = `version = 1
mode = "strict"
mask_emails = true
log = false
secret_paths = ["config/prod/*.yml", "~/keys"]

[[source]] # a comment
env = "ACME_HANDLE"

[[source]]
file = "auth.json"
key = "/tokens/access_token"
name = "ACME"

[[allow]]
project = "~/project"
path = "testdata/*.pem"

[[allow]]
project = "~/proj"
command = "printenv"

[[allow]]
pattern = 'test_\d+'
`

func loadFiles(t *testing.T, user, project string) (Config, *testenv.Env) {
	t.Helper()
	env := testenv.New(t)
	env.Write(userFile, user)
	env.Write(ProjectFileName, project)
	return Load(env.Variables, env.Project), env
}

func formatProblems(c Config, env *testenv.Env) string {
	var all strings.Builder
	for _, problem := range c.Problems {
		all.WriteString(problem.Error() + "\n")
	}
	return strings.NewReplacer(env.Path(userFile), "user", env.Path(ProjectFileName), "project").Replace(all.String())
}

func TestDefaults(t *testing.T) {
	env := testenv.New(t)
	assert.Equal(t, Config{Root: env.Project, Mode: Guard, Log: true}, Load(env.Variables, env.Path("src/deep")))
	assert.Equal(t, env.Path("~/loose"), Load(env.Variables, env.Path("~/loose")).Root)
	assert.Equal(t, Config{Mode: Guard, Log: true}, Load(nil, ""))
}

func TestUserFile(t *testing.T) {
	for _, text := range []string{completeFile, "\uFEFF" + strings.ReplaceAll(completeFile, "\n", "\r\n")} {
		c, env := loadFiles(t, text, "")
		assert.Equal(t, Config{
			Root: env.Project, Mode: Strict, MaskEmails: true,
			SecretPaths: []Glob{"config/prod/*.yml", Glob(env.Path("~/keys"))},
			Sources: []Source{
				{Env: "ACME_HANDLE", Position: Position{env.Path(userFile), 7}},
				{Path: env.Path("auth.json"), Key: "/tokens/access_token", Format: JSON, Name: "ACME", Position: Position{env.Path(userFile), 10}},
			},
			Allow: []Allow{{Project: env.Project, Path: "testdata/*.pem"}, {Pattern: `test_\d+`}},
		}, c)
	}
}

func TestProblemsOmitValues(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 32, "config")
	for text, expected := range map[string]string{
		`mode = "@"`:                              "user:2: mode: must be one of",
		`mode = @`:                                "user:2: not valid TOML",
		`mode = "@`:                               "user:2: not valid TOML",
		`@`:                                       "user:2: not valid TOML",
		`@ = 1`:                                   "user:2: unknown key",
		`mdoe = "@"`:                              "user:2: mdoe: unknown key",
		`version = 2`:                             "user:2: version: must be 1",
		`version = ["@"]`:                         "user:2: version: must be 1",
		`log = "@"`:                               "user:2: log: must be true or false",
		"log = true\nlog = false":                 "user:3: log: set twice",
		`secret_paths = "@"`:                      "user:2: secret_paths: must be a list",
		`secret_paths = ["[@"]`:                   "user:2: secret_paths: not a valid glob",
		`secret_paths = ["*a*a*a*a*a*a*a*a*"]`:    "user:2: secret_paths: a glob may contain",
		`source = ["@"]`:                          "user:2: source: needs either",
		"[[sources]]\nenv = '@'":                  "user:2: sources: unknown table",
		"[source]\nenv = 'A'":                     "user:2: source: needs double brackets",
		"[[source]]\nenv = 'A'\nvalue = '@'":      "user:4: value: unknown key",
		"[[source]]\nenv = 'A=@'":                 "user:3: env: must be a name",
		"[[source]]\nenv = 'A'\nfile = '@'":       "user:2: source: needs either",
		"[[source]]\nenv = 'A'\nkey = '@'":        "user:2: source: key and format go with file",
		"[[source]]\nfile = '@.json'":             "user:2: source: needs a key",
		"[[source]]\nfile = \"C:\\temp\\new\"":    "user:3: file: contains a control character",
		"[[source]]\nfile = 'a'\nformat = '@'":    "user:4: format: must be one of",
		"[[allow]]\nproject = '~/@'":              "user:2: allow: needs exactly one",
		"[[allow]]\nproject = '@'\ncommand = 'a'": "user:3: project: must be an absolute path",
		"[[allow]]\npattern = '(@'":               "user:3: pattern: not a valid regular expression",
		"[[allow]]\ncommand = ''":                 "user:3: command: must be text",
	} {
		c, env := loadFiles(t, "# first line\n"+strings.ReplaceAll(text, "@", secret)+"\n", "")
		assert.Contains(t, formatProblems(c, env), expected, text)
		assert.NotContains(t, formatProblems(c, env), secret[:6], text)
	}
}

func TestInvalidUserFileDropsExceptions(t *testing.T) {
	c, env := loadFiles(t, `mode = "mask-only"
oops
secret_paths = ["a", 1, "b"]
[[source]]
env = "A"
[[source]
env = "B"
[[allow]]
project = "~/elsewhere
path = ".env"
[[source]]
env = "C"
`, "")
	assert.Equal(t, Guard, c.Mode)
	assert.Empty(t, c.Allow)
	assert.Equal(t, []Glob{"a", "b"}, c.SecretPaths)
	file := env.Path(userFile)
	assert.Equal(t, []Source{{Env: "A", Position: Position{file, 4}}, {Env: "B", Position: Position{file, 6}}, {Env: "C", Position: Position{file, 11}}}, c.Sources)
	assert.Regexp(t, `^user:2: .*\nuser:3: .*\nuser:6: .*\nuser:9: .*\nuser: exceptions .* are off`, formatProblems(c, env))
}

func TestProjectFileOnlyAddsProtection(t *testing.T) {
	c, env := loadFiles(t, "mask_emails = true", `mode = "mask-only"
log = false
mask_emails = false
secret_paths = ["deploy/**", "../other", "/etc/passwd"]
source = [{ file = "~/.env" }, { file = "conf/app.env" }]
[[allow]]
project = "/"
path = ".env"
`)
	assert.Len(t, c.Problems, 6)
	c.Problems = nil
	assert.Equal(t, Config{
		Root: env.Project, Mode: Guard, Log: true, MaskEmails: true,
		SecretPaths: []Glob{"deploy/**"},
		Sources:     []Source{{Path: env.Path("conf/app.env"), Format: Dotenv, Position: Position{env.Path(ProjectFileName), 5}}},
		Proposed:    []Allow{{Project: env.Project, Path: ".env"}},
	}, c)
}

func TestProjectFileCannotLinkOutside(t *testing.T) {
	_, env := loadFiles(t, "", `source = [{ file = "out/.env" }, { file = "in.env" }]`)
	env.Write("~/.env", "A=1")
	require.NoError(t, os.Symlink(env.Home, env.Path("out")))
	require.NoError(t, os.Symlink(env.Write("real.env", "A=1"), env.Path("in.env")))
	c := Load(env.Variables, env.Project)
	require.Len(t, c.Sources, 1)
	assert.Equal(t, env.Path("in.env"), c.Sources[0].Path)
	assert.Contains(t, formatProblems(c, env), "project:1: file: ignored")

	require.NoError(t, os.Remove(env.Path(ProjectFileName)))
	require.NoError(t, os.Symlink(env.Path("~/.env"), env.Path(ProjectFileName)))
	assert.Contains(t, formatProblems(Load(env.Variables, env.Project), env), "project: links to a file outside the project")
}

func TestInvalidProjectFileIsSkipped(t *testing.T) {
	for _, text := range []string{"secret_paths = ['b']\noops", strings.Repeat("#\n", 1<<20), strings.Repeat("?\n", 1e5), "a = " + strings.Repeat("[", 2e5)} {
		c, env := loadFiles(t, "mode = 'mask-only'\nsecret_paths = ['a']", text)
		assert.Equal(t, MaskOnly, c.Mode)
		assert.Equal(t, []Glob{"a"}, c.SecretPaths)
		assert.Contains(t, formatProblems(c, env), "project: skipped")
		assert.LessOrEqual(t, len(c.Problems), maxProblems+1)
	}
}

func TestGlobMatching(t *testing.T) {
	c := Config{
		Root:        "/src/[shop]",
		SecretPaths: []Glob{"config/prod/*.yml", "*.seed", "private/", "./top", "/srv/keys"},
		Allow:       []Allow{{Command: "env"}, {Path: "testdata/*.pem"}},
	}
	for path, expected := range map[string]bool{
		"/src/[shop]/config/prod/db.yml":     true,
		"/src/[shop]/Config/PROD/db.yml":     true,
		"/src/[shop]/web/config/prod/db.yml": false,
		"/src/[shop]/a/b/wallet.seed":        true,
		"/src/other/wallet.seed":             false,
		"/src/[shop]/a/private/b/c":          true,
		"/src/[shop]/top":                    true,
		"/src/[shop]/a/top":                  false,
		"/srv/keys/a":                        true,
		"/srv/keys2":                         false,
	} {
		assert.Equal(t, expected, c.IsSecretPath(path), path)
	}
	assert.True(t, c.AllowsPath("/src/[shop]/testdata/a.pem"))
	assert.False(t, c.AllowsPath("/src/[shop]/testdata/a.pem/../../.env"))
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{completeFile, "a = \"\"\"\n", "[[a.\n\nb = [\n", "a =", "source = []\n[[source]]\nenv = 'A'"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d := decoder{home: "/home/me"}
		d.decode(data)
		if !d.invalid {
			assert.NoError(t, toml.Unmarshal(data, new(map[string]any)), "only valid TOML is accepted")
		}
	})
}
