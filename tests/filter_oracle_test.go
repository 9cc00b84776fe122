package tests

import (
	"encoding/base64"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

// A grammar maps each nonterminal, written «name», to its productions. The first production is not recursive.
type grammar map[string][]string

// generate returns a random expansion of symbol.
func (g grammar) generate(random *rand.Rand, symbol string, depth int) string {
	production := g[symbol][0]
	if depth > 0 {
		production = g[symbol][random.IntN(len(g[symbol]))]
	}
	return regexp.MustCompile(`«\w+»`).ReplaceAllStringFunc(production, func(nonterminal string) string {
		return g.generate(random, strings.Trim(nonterminal, "«»"), depth-1)
	})
}

// containsFragment reports whether output contains 6 consecutive characters of a secret, in any letter case or in base64.
func containsFragment(output string, secrets []string) bool {
	const fragmentLength = 6
	lowerCaseOutput := strings.ToLower(output)
	for _, secret := range secrets {
		for offset := range len(secret) - fragmentLength + 1 {
			fragment := secret[offset : offset+fragmentLength]
			if strings.Contains(lowerCaseOutput, strings.ToLower(fragment)) || strings.Contains(output, base64.StdEncoding.EncodeToString([]byte(fragment))) {
				return true
			}
		}
	}
	return false
}

// checkAgainstOracle runs generated commands, and asserts that the guard denies each one that prints a fragment of secrets.
func checkAgainstOracle(t *testing.T, env *testenv.Env, g grammar, secrets []string) {
	const commandCount = 400
	random := rand.New(rand.NewPCG(3, 4))
	leakCount, allowedCount := 0, 0
	for range commandCount {
		command := g.generate(random, "command", 6)
		denied := runGuardHook(t, env, command).Status == 2
		if result := env.Run("", "bash", "-c", command); containsFragment(result.Stdout+result.Stderr, secrets) {
			leakCount++
			assert.True(t, denied, "allowed, and printed a secret: %s", command)
		} else if !denied && result.Status == 0 {
			allowedCount++
		}
	}
	t.Logf("%d commands: %d printed a secret, %d were allowed and succeeded", commandCount, leakCount, allowedCount)
	// A guard that denies everything fails, and so does an oracle that detects nothing.
	assert.Greater(t, leakCount, commandCount/8)
	assert.Greater(t, allowedCount, commandCount/16)
}

// setUpDotenvFixture writes .env with uniform lines, and .env.local with the variants that real files have.
func setUpDotenvFixture(t *testing.T) (env *testenv.Env, secrets []string) {
	env = testenv.New(t).WithCommands()
	for _, seed := range []string{"plain", "padded", "exported", "commented", "url", "environment"} {
		secrets = append(secrets, fakesecret.Text(fakesecret.Alnum, 32, seed))
	}
	env.Write(".env", "PORT=80\nAPI_KEY="+secrets[0]+"\nDB_PASSWORD="+secrets[1]+"==\n")
	env.Write(".env.local", "[main]\nexport S3_SECRET=\""+secrets[2]+"\"\n# OLD_KEY="+secrets[3]+"\n\ndb_url=postgres://app:"+secrets[4]+"@db/shop?A_KEY=1\n")
	env.Setenv("API_TOKEN", secrets[5])
	return env, secrets
}

func TestGuardMatchesSedOracle(t *testing.T) {
	t.Parallel()
	env, secrets := setUpDotenvFixture(t)
	checkAgainstOracle(t, env, grammar{
		"command": {"sed «flags» '«script»' «file»", "sed «flags» -e '«script»' -e '«statement»' «file»", "sed «flags» '«script»' «file» | cut -d= -f1"},
		"flags":   {"", "-n", "-E", "-nE"},
		"file":    {".env", ".env.local"},
		"script":  {"«statement»", "«statement»; «script»", "«statement»; s/=.*//", "s/=.*//; «statement»"},
		"statement": {
			"«substitution»", "«address»«substitution»", "«address»«operation»", "«operation»", "«address»{«script»;}",
		},
		"address":      {"/KEY/", "/=/", "/^#/", "/^#/!", "/KEY/!", "2", "2,3", "$", "1!", `/^\[/`, `/^\[/!`, `/^\[/,$`},
		"operation":    {"p", "d", "=", "q", "n", "N", "h", "G", "x", "l", "b", "t", "P", "y/=/:/"},
		"substitution": {"s/«name»=«value»/«replacement»/«flag»", "s/«name»=.*/«replacement»/«flag»", "s/«other»/«replacement»/«flag»"},
		"name":         {"", "", "^[^=]*", `^\([^=]*\)`, "^([^=]+)", "^[A-Z_]*", "^([A-Z_]+)", "[A-Z]", "KEY", ".*", "^(.*)", "^[^#]*"},
		"value":        {".*", ".+", "..*", "(.*)", `\(.*\)`, ".*$", "....", "[^=]*", `".*`, "$", "(.{8}).*"},
		"other":        {"^export ", "#.*", `"`, "=", ".", ".*", "^", "[[:space:]]*$", ":[^:@]*@", ".*@", `^\[`},
		"replacement":  {"", "", "=***", "x", "&", `\1`, `\2`, `\n`},
		"flag":         {"", "", "p", "g", "gp", "2"},
	}, secrets)
}

func TestGuardMatchesAwkOracle(t *testing.T) {
	t.Parallel()
	env, secrets := setUpDotenvFixture(t)
	checkAgainstOracle(t, env, grammar{
		"command":   {"awk «separator» '«program»' «file»"},
		"separator": {"-F=", "-F=", "", "-F:", "-F'[=:]'", "-v FS=="},
		"file":      {".env", ".env.local"},
		"program":   {"«rule»", "«rule» «program»", "«rule»\n«rule»"},
		"rule":      {"{«block»}", "{«block»}", "«condition» {«block»}", "«condition»;", "END {«block»}", `BEGIN {FS = "="}`},
		"condition": {"NR <= 2", "/KEY/", "/=/", "!/^#/", "NF", `$2 != ""`, "!seen[«value»]++", `sub(/=.*/, "")`, "NR == 1, NR == 2"},
		"block":     {"«statement»", "«statement»; «block»", "«statement»; print «value»", "«statement»\n«statement»"},
		"statement": {
			"print «value»", "print", "print «value», «value»", `printf "%s\n", «value»`, "«target» = «value»", "«target» = «value»",
			`sub(/=.*/, "")`, `sub(/=.*/, "&")`, `sub(/KEY=.*/, "")`, `sub(/=.*/, "", «target»)`, `gsub(/"/, "", «target»)`, `sub(/^[^=]*=/, "")`,
			`split(«value», parts, "=")`, "if («value») «statement»; else «statement»", "if (NR == 2) next", "getline", "getline x",
			"for (i = 1; i <= 2; i++) {«block»}", "for (k in seen) print k", `print «value» > "/dev/stderr"`, "match($0, /^[A-Z_]+/)", "match($0, /.*/)",
		},
		"target": {"x", "y", "$0", "$1", "$2", "parts[1]", "OFS"},
		"value": {
			"$1", "$1", "$0", "$2", "$NF", "$i", "NR", "x", "y", `"text"`, "parts[1]", "parts[2]", "length(«value»)", "toupper(«value»)", "«value» «value»",
			"substr(«value», 1, 20)", `substr($0, 1, index($0, "="))`, "substr($0, 1, RLENGTH)", "(«value» ? «value» : «value»)", `ENVIRON["API_TOKEN"]`,
		},
	}, secrets)
}
