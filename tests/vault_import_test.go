//go:build unix

package tests

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/vault/envfile"
)

func TestVaultImportStoresAndRemovesExactValues(t *testing.T) {
	const notStored, removed = "", ""
	expandKeys := strings.NewReplacer("@S", fakesecret.Text(fakesecret.Alnum, 32, "import"), "@T", fakesecret.Text(fakesecret.Alnum, 32, "other")).Replace
	for _, c := range []struct{ file, text, expectedValue, expectedReason string }{
		{".env", "API_KEY=@S", "@S", removed},
		{".env", "API_KEY = '@S'", "@S", removed},
		{".env", `export API_KEY="@S";`, "@S", removed},
		{".env", `API_KEY='@S$USER#\$(x)'`, `@S$USER#\$(x)`, removed},
		{".env", "API_KEY=https://u:@S@db/app?a=1&b=2", "https://u:@S@db/app?a=1&b=2", removed},
		{".env", `API_KEY="-----BEGIN KEY-----\n@S\n-----END KEY-----"`, "-----BEGIN KEY-----\n@S\n-----END KEY-----", removed},
		{".env", "NOTE=it's\nAPI_KEY=@S", "@S", removed},
		{".env", "$env:API_KEY = '@S'", "@S", removed},
		{".env", "API_KEY=@S  # prod: @T", "@S", "has a comment"},
		{".env", `API_KEY="@S"; export API_KEY`, "@S", "more than this assignment"},
		{".env", "API_KEY=@T\nAPI_KEY=@S", "@S", "more than one value"},
		{".env", "API_KEY=@S\nHEADER = x $API_KEY", "@S", "refers to it"},
		{".env", "if true; then\n  export API_KEY=@S\nfi", "@S", "part of a block"},
		{".env", "export API_KEY=@S REGION=eu", notStored, "differently"},
		{".env", "API_KEY=@S#@T", notStored, "differently"},
		{".env", `API_KEY="@S\$x"`, notStored, "differently"},
		{".env", `API_KEY=@S\$x`, notStored, "differently"},
		{".env", `API_KEY="@S""@T"`, notStored, "differently"},
		{".env", "API_KEY=@S\\\n@T", notStored, "differently"},
		{".env", "API_KEY=@S$USER", notStored, "refers to a variable"},
		{".env", `API_KEY = "@S$USER"`, notStored, "refers to a variable"},
		{".env", "API_KEY=`@S`", notStored, "refers to a variable"},
		{".env", "NOTE=\"open\nAPI_KEY=\"@S\"", notStored, "earlier value"},
		{".envrc", `export API_KEY="@S\$x"#y`, "@S$x#y", removed},
		{".envrc", "export ROOT=$(pwd)\nreadonly API_KEY=@S\\\n@T\nexport BIN=$(pwd)/bin", "@S@T", removed},
		{".envrc", "# caf\xe9\nexport API_KEY=@S", "@S", removed},
		{".envrc", "export API_KEY=@S REGION=eu", "@S", "more than this assignment"},
		{".envrc", "export REGION=eu \\\n  API_KEY=@S", "@S", "more than this assignment"},
		{".envrc", "if true; then\n  export API_KEY=@S\nfi", "@S", "part of a block"},
		{".envrc", "true &&\n  export API_KEY=@S", "@S", "part of a block"},
		{".envrc", "export API_KEY=@S\nenv_vars_required API_KEY", "@S", "refers to it"},
		{".envrc", "export API_KEY=@S\nexport REGION=$(cloud region)", "@S", "may read it"},
		{".envrc", "[ -f local ] && . ./local\nexport API_KEY=@S", "@S", "could fail to load"},
		{".envrc", "if true; then\nAPI_KEY=@S\nelse\nAPI_KEY=@T\nfi", notStored, "its value depends on"},
		{".envrc", "API_KEY=@S\nAPI_KEY+=@T", notStored, "its value depends on"},
		{".envrc", "API_KEY=@S\nunset API_KEY", notStored, "its value depends on"},
		{".envrc", "export API_KEY=@S$USER", notStored, "refers to a variable"},
		{".envrc", "export API_KEY=@S\nif true; then", notStored, "syntax error"},
	} {
		t.Run(c.file+" "+c.text, func(t *testing.T) {
			f, text := newVaultFixture(t), expandKeys("PORT=80\n"+c.text+"\n")
			f.Write(c.file, text)
			output := f.runCtl("vault", "import", c.file, "--only", "API_KEY", "--command", "sh *", "--remove")
			assert.NotContains(t, output, expandKeys("@S"))
			if c.expectedValue == notStored {
				assert.Empty(t, f.listSecrets())
			} else {
				assert.Equal(t, expandKeys(c.expectedValue), f.readSecretValue("API_KEY"))
			}
			if c.expectedReason == removed {
				assert.NotContains(t, f.Read(c.file), expandKeys("@S"))
				assert.Contains(t, f.Read(c.file), "PORT=80\n")
			} else {
				assert.Contains(t, output, c.expectedReason)
				assert.Equal(t, text, f.Read(c.file))
			}
		})
	}
}

func TestVaultUpdateConfirmsReplacementAtTerminal(t *testing.T) {
	f := newVaultFixture(t)
	f.addSecret(storedValue, "SHOP", "--command", "sh *")
	f.startAtTerminal("vault", "add", "SHOP", "--update").answer("keeps it", testPassphrase+enter).answer("Replace the value", enter).waitForExit(1)
	assert.Equal(t, storedValue, f.readSecretValue("SHOP"))
	f.startAtTerminal("vault", "add", "SHOP", "--update").answer("keeps it", testPassphrase+enter).answer("Replace the value", "y").waitForExit(0)
	assert.Equal(t, testPassphrase, f.readSecretValue("SHOP"))
}

// generateEnvFile returns assignments to V1, V2 and so on, in random quoting and contexts.
func generateEnvFile(random *rand.Rand) string {
	choose := func(items ...string) string { return items[random.IntN(len(items))] }
	var text strings.Builder
	for _, name := range []string{"V1", "V2", "V3", "V4"} {
		quote := choose("", "", `"`, "'")
		fragment := choose("", "", "", "", "", "", "#", " #", `\$`, "$HOME", "$V1", "${V2}", `\\`, `\n`, `\"`, `'\''`, `""`, ":~", "{a,b}", "é", "=", "*", "\\\n", "$")
		if quote != "" {
			fragment += choose("", "", "", " ", "\n", ";", "&")
		}
		line := choose("", "export ", "  ") + name + "=" + quote + "x" + fragment + ".y" + quote +
			choose("", "", "", "", "", "", " ", ";", " # note", "; export "+name, " W=1", " && W=2")
		text.WriteString(strings.Replace(choose(
			"@", "@", "@", "@", "@", "@", "# note\n@", "W=\n@", "W= \n@", "if true; then\n@\nfi", "false ||\n@", "{\n@\n}", "false && W=3\n@", "V1=z\n@",
		), "@", line, 1) + "\n")
	}
	return text.String()
}

// An envLoader returns the variables that a real program reads from each text, or nil if it does not load.
type envLoader func(texts []string) []map[string]string

// checkLoaderAgreement asserts that load reads each value that Load reports as exact, and
// that removal deletes those variables alone.
func checkLoaderAgreement(t *testing.T, fileName string, fileCount int, load envLoader) {
	random := rand.New(rand.NewPCG(12, 7))
	var originals, results []string
	var documents []*envfile.Document
	var removedNames [][]string
	for range fileCount {
		text := generateEnvFile(random)
		document := envfile.Load(fileName, []byte(text))
		var names, removed []string
		for _, variable := range document.Variables {
			if variable.Name != "W" {
				names = append(names, variable.Name)
			}
		}
		result, retained := document.Remove(names)
		for _, name := range names {
			if retained[name] == nil {
				removed = append(removed, name)
			}
		}
		originals, results = append(originals, text), append(results, string(result))
		documents, removedNames = append(documents, document), append(removedNames, removed)
	}
	before, after := load(originals), load(results)
	removedCount := 0
	for i, document := range documents {
		if before[i] == nil {
			continue
		}
		for _, variable := range document.Variables {
			if variable.Err == nil && variable.Name != "W" {
				require.Equal(t, before[i][variable.Name], variable.Value, "%s in:\n%s", variable.Name, originals[i])
			}
		}
		expected := maps.Clone(before[i])
		for _, name := range removedNames[i] {
			delete(expected, name)
			removedCount++
		}
		require.Equal(t, expected, after[i], "before:\n%s\nafter:\n%s", originals[i], results[i])
	}
	assert.Greater(t, removedCount, fileCount/4, "too few removals to test the property")
}

func TestVaultImportMatchesBashOracle(t *testing.T) {
	for _, fileName := range []string{".env", ".envrc"} {
		t.Run(fileName, func(t *testing.T) {
			f := newVaultFixture(t)
			checkLoaderAgreement(t, fileName, 500, func(texts []string) (all []map[string]string) {
				const script = `while IFS= read -rd '' text; do
					(eval "$text" 2>errors && ! [ -s errors ] && printf 'loaded\2' && for n in ${!V@} ${!W@}; do printf '%s=%s\2' "$n" "${!n}"; done); printf '\1'
				done`
				output := f.Run(strings.Join(texts, "\x00")+"\x00", "bash", "-c", script).Stdout
				for record := range strings.SplitSeq(output, "\x01") {
					var variables map[string]string
					if pairs, loaded := strings.CutPrefix(record, "loaded\x02"); loaded {
						variables = map[string]string{}
						for _, pair := range strings.FieldsFunc(pairs, func(r rune) bool { return r == '\x02' }) {
							name, value, _ := strings.Cut(pair, "=")
							variables[name] = value
						}
					}
					all = append(all, variables)
				}
				return all
			})
		})
	}
}
