package restore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

const (
	alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	sessionID    = "session-1"
)

func generateSecret(seed string) string { return fakesecret.Text(alphanumeric, 28, seed) }

// A fixture is a git repository that ignores its secret files.
type fixture struct {
	*testenv.Env
	t   *testing.T
	key *mask.Key
}

func newFixture(t *testing.T) fixture {
	env := testenv.New(t)
	env.MustRun("git", "init", "--quiet")
	env.Write(".gitignore", ".env\n.envrc\nsecrets.*\n")
	return fixture{env, t, mask.OpenKey(env.Variables)}
}

func (f fixture) newGuard() *guard.Guard {
	return guard.New(f.Variables, config.Load(f.Variables, f.Project))
}

func (f fixture) newRestorer() *Restorer {
	return New(f.Variables, config.Load(f.Variables, f.Project), f.Project, sessionID, f.newGuard())
}

func (f fixture) formatMask(secret string) string { return mask.TaggedPlaceholder(secret, f.key) }

// readMasked returns a file as the result hook shows it.
func (f fixture) readMasked(name string) string {
	document := jsontree.Parse(jsontree.Quote(string(filesystem.DecodeText([]byte(f.Read(name))))))
	document.FindSecrets(f.newGuard().GetInventoryRedactor(f.Project))
	document.FindCopies()
	masked := jsontree.Parse(document.ReplaceSpans(func(text string, span redact.Span) string { return redact.RenderSpan(span, text, f.key) }))
	return slices.Collect(masked.Scalars())[0].Text
}

// apply restores writes and applies them as a host does. It changes nothing after a refusal or a denial.
func (f fixture) apply(writes ...toolcall.Write) error {
	call := toolcall.Call{Dir: f.Project, Writes: writes}
	restored, err := f.newRestorer().Restore(call)
	if err != nil {
		return err
	}
	if restored != nil {
		call = *restored
	}
	if verdict := f.newGuard().Evaluate(call); verdict.Denied() {
		return &Refusal{verdict.Message()}
	}
	for _, w := range call.Writes {
		original, _ := os.ReadFile(f.Path(w.Path))
		if text := string(filesystem.DecodeText(original)); !w.Whole {
			require.Contains(f.t, text, w.Old)
			w.New = strings.ReplaceAll(text, w.Old, w.New)
		}
		f.Write(w.Path, string(filesystem.EncodeTextLike(original, w.New)))
	}
	return nil
}

func generatePrivateKey() string {
	text := "-----BEGIN RSA PRIVATE" + " KEY-----\n"
	for i := range 4 {
		text += fakesecret.Text(alphanumeric+"+/", 64, fmt.Sprint("line", i)) + "\n"
	}
	return text + "-----END RSA PRIVATE" + " KEY-----\n"
}

func TestRewriteOfMaskedViewKeepsEveryByte(t *testing.T) {
	secret := generateSecret("rewrite")
	for name, content := range map[string]string{
		"config.yml":  "db:\n  password: " + secret + "\n  url: postgres://app:Tr0ub4dor-x9@db/shop\n",
		"crlf.ini":    "[db]\r\npassword = " + secret + "\r\nport = 1\r\n",
		"number.json": `{"password": 48291736, "nested": {"db_password": "48291736"}, "token": "` + secret + `"}`,
		"escaped.py":  `PASSWORD = "x9$Lq\"7!mZ\\p2"` + "\n",
		"key.py":      "KEY = \"\"\"\n" + generatePrivateKey() + "\"\"\"\n",
		"utf16.ini":   string(filesystem.EncodeTextLike([]byte("\xff\xfe"), "password="+secret+"\r\n")),
		"notes.md":    "token: " + secret + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Write(name, content)
			view := f.readMasked(name)
			require.True(t, hasTaggedMask(view), view)
			require.NoError(t, f.apply(toolcall.Write{Path: name, New: view, Whole: true}))
			assert.Equal(t, content, f.Read(name))
		})
	}
}

func TestEditOfMaskedViewEqualsEditOfRealText(t *testing.T) {
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	templates := []string{"password_%d = \"%s\"\n", "API_KEY_%d = '%s'\n", "url_%d = \"postgres://app:%s@db/shop\"\n", "name_%d = \"plain%.0s\"\n"}
	for iteration := range 150 {
		var realLines []string
		for i := range 2 + random.IntN(8) {
			realLines = append(realLines, fmt.Sprintf(templates[random.IntN(len(templates))], i, generateSecret(fmt.Sprint(iteration, random.IntN(4)))))
		}
		f.Write("settings.py", strings.Join(realLines, ""))
		viewLines := slices.Collect(strings.Lines(f.readMasked("settings.py")))
		from := random.IntN(len(realLines))
		to := from + 1 + random.IntN(len(realLines)-from)
		// The edit reorders, repeats, drops and changes the lines from..to.
		var realNew, viewNew string
		for range 1 + random.IntN(5) {
			index, prefix := from+random.IntN(to-from), []string{"", "", "old_", "    ", "# note\n"}[random.IntN(5)]
			realNew, viewNew = realNew+prefix+realLines[index], viewNew+prefix+viewLines[index]
		}
		expected := strings.Join(realLines[:from], "") + realNew + strings.Join(realLines[to:], "")
		write := toolcall.Write{Path: "settings.py", Old: strings.Join(viewLines[from:to], ""), New: viewNew}
		if random.IntN(3) == 0 {
			write = toolcall.Write{Path: "settings.py", New: strings.Join(viewLines[:from], "") + viewNew + strings.Join(viewLines[to:], ""), Whole: true}
		}
		require.NoError(t, f.apply(write), "iteration %d", iteration)
		require.Equal(t, expected, f.Read("settings.py"), "iteration %d", iteration)
	}
}

func TestRestorePatch(t *testing.T) {
	f, secret := newFixture(t), generateSecret("patch")
	f.Write("config.yml", "db:\r\n  password: "+secret+"\r\n  port: 1\r\n")
	for name, patch := range map[string]string{
		"context": "*** Begin Patch\n*** Update File: config.yml\n@@ db:\n   password: MASK\n-  port: 1\n+  port: 2\n*** End Patch",
		"anchor":  "*** Begin Patch\n*** Update File: config.yml\n@@   password: MASK\n-  port: 1\n+  port: 2\n*** End Patch\n",
		"move":    "*** Begin Patch\n*** Add File: .env\n+DB_PASSWORD=MASK\n*** Update File: config.yml\n@@\n-  password: MASK\n+  password: ${DB_PASSWORD}\n*** End Patch",
		"unified": "diff --git a/config.yml b/config.yml\n--- a/config.yml\n+++ b/config.yml\n@@ -2,2 +2,2 @@\n-  password: MASK\n+  db_password: MASK\n   port: 1\n",
	} {
		t.Run(name, func(t *testing.T) {
			restored, err := f.newRestorer().Restore(toolcall.Call{Dir: f.Project, Patch: strings.ReplaceAll(patch, "MASK", f.formatMask(secret))})
			require.NoError(t, err)
			assert.Equal(t, strings.ReplaceAll(patch, "MASK", secret), restored.Patch)
		})
	}
	for name, hunk := range map[string]string{
		"not at the end of the file": "@@\n+  debug: true\n   password: MASK\n*** End of File\n",
		"mismatch":                   "@@\n-  pasword: MASK\n+  password: MASK\n",
		"reveal":                     "@@\n-  password: MASK\n+  # was MASK\n",
		"rename":                     "*** Move to: notes.txt\n@@\n   password: MASK\n",
	} {
		t.Run(name, func(t *testing.T) {
			patch := "*** Begin Patch\n*** Update File: config.yml\n" + strings.ReplaceAll(hunk, "MASK", f.formatMask(secret)) + "*** End Patch"
			_, err := f.newRestorer().Restore(toolcall.Call{Dir: f.Project, Patch: patch})
			assert.Error(t, err)
		})
	}
}

func TestMoveValueToSecretFile(t *testing.T) {
	const literal, secret = `x9$Lq\"7 #mZp2`, `x9$Lq"7 #mZp2`
	for _, c := range []struct{ name, before, old, new, expected string }{
		{name: ".env", new: "DB_PASSWORD=MASK\n", expected: "DB_PASSWORD='" + secret + "'\n"},
		{name: ".env", before: "A=1\nDB_PASSWORD=\"changeme\"\n", old: "changeme", new: "MASK", expected: "A=1\nDB_PASSWORD='" + secret + "'\n"},
		{name: ".env", new: "DATABASE_URL=postgres://app:MASK@db/shop\n", expected: "DATABASE_URL=postgres://app:x9%24Lq%227%20%23mZp2@db/shop\n"},
		{name: "secrets.json", new: `{"password": "MASK", "a": 1}`, expected: `{"password": "` + literal + `", "a": 1}`},
		{name: "secrets.yml", new: "password: MASK\n", expected: `password: "` + literal + "\"\n"},
		{name: "secrets.toml", new: "password = 'MASK'\n", expected: `password = "` + literal + "\"\n"},
	} {
		for _, removesFirst := range []bool{false, true} {
			t.Run(fmt.Sprint(c.name, " ", c.new, " ", removesFirst), func(t *testing.T) {
				f := newFixture(t)
				f.Write("app.py", `PASSWORD = "`+literal+"\"\n")
				if c.before != "" {
					f.Write(c.name, c.before)
				}
				require.Contains(t, f.readMasked("app.py"), f.formatMask(literal))
				writes := []toolcall.Write{
					{Path: c.name, Old: c.old, New: strings.ReplaceAll(c.new, "MASK", f.formatMask(literal)), Whole: c.old == ""},
					{Path: "app.py", Old: `"` + f.formatMask(literal) + `"`, New: `os.environ["DB_PASSWORD"]`},
				}
				if removesFirst {
					slices.Reverse(writes)
				}
				for _, w := range writes {
					require.NoError(t, f.apply(w))
				}
				assert.Equal(t, c.expected, f.Read(c.name))
				assert.Equal(t, "PASSWORD = os.environ[\"DB_PASSWORD\"]\n", f.Read("app.py"))
			})
		}
	}
}

func TestMovePrivateKeyToDotenv(t *testing.T) {
	f := newFixture(t)
	f.Write("key.txt", generatePrivateKey())
	require.NoError(t, f.apply(toolcall.Write{Path: ".env", New: "SIGNING_KEY=\"" + f.readMasked("key.txt") + "\"\n", Whole: true}))
	assert.Equal(t, generatePrivateKey(), dotenv.Parse([]byte(f.Read(".env"))).Entries[0].Value)
}

func TestRefusedEditChangesNothing(t *testing.T) {
	f, secret := newFixture(t), generateSecret("refused")
	content := "password: " + secret + "\nport: 1\n"
	f.Write("config.yml", content)
	tagged, stale := f.formatMask(secret), f.formatMask(generateSecret("stale"))
	f.Write("both.yml", "password: "+secret+"\n# "+tagged+"\n")
	edit := func(old, new string) toolcall.Write { return toolcall.Write{Path: "config.yml", Old: old, New: new} }
	write := func(name, text string) toolcall.Write { return toolcall.Write{Path: name, New: text, Whole: true} }
	for _, c := range []struct {
		name, advice string
		writes       []toolcall.Write
	}{
		{"untagged", "narrow edit", []toolcall.Write{edit("password: <REDACTED:28>", "pass: <REDACTED:28>")}},
		{"vault value", "mask-write", []toolcall.Write{write(".env", "KEY=<SECRET:STRIPE_KEY>\n")}},
		{"stale in an edit", "Read the file again", []toolcall.Write{edit("password: "+stale, "password: x")}},
		{"stale in a rewrite", "mask-write", []toolcall.Write{write("config.yml", "password: "+stale+"\n")}},
		{"wrong length", "Read the file again", []toolcall.Write{edit(strings.Replace(tagged, ":28:", ":27:", 1), "x")}},
		{"unknown in a secret file", "not known", []toolcall.Write{write(".env", "API_KEY="+stale+"\n")}},
		{"ambiguous", "ambiguous", []toolcall.Write{{Path: "both.yml", Old: "password: " + tagged, New: "x"}}},
		{"mismatch", "not in config.yml", []toolcall.Write{edit(tagged+" extra", "x")}},
		{"label removed", "no longer be masked", []toolcall.Write{edit("password: "+tagged, "colour: "+tagged)}},
		{"label removed later", "no longer be masked", []toolcall.Write{edit(tagged, tagged+" # x"), edit("password", "colour")}},
		{"split", "part of a masked value", []toolcall.Write{edit(tagged, tagged+" # x"), edit(secret[5:6], " ")}},
		{"source file", `os.environ["NAME"]`, []toolcall.Write{write("app.py", `KEY = "`+tagged+`"`)}},
		{"other configuration", "${NAME}", []toolcall.Write{write("compose.yml", "password: "+tagged)}},
		{"secret file not ignored", ".gitignore", []toolcall.Write{write(".env.production", "API_KEY="+tagged)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := f.apply(c.writes...)
			require.ErrorContains(t, err, c.advice)
			assert.NotContains(t, err.Error(), secret)
			assert.Equal(t, content, f.Read("config.yml"))
		})
	}
}

func TestMaskInNotesIsWrittenAsItStands(t *testing.T) {
	f, secret := newFixture(t), generateSecret("notes")
	f.Write(".env", "API_KEY="+secret+"\n")
	for _, name := range []string{"NOTES.md", "tests/test_mask.py", ".env.example"} {
		t.Run(name, func(t *testing.T) {
			text := "API_KEY=" + f.formatMask(secret) + "\n"
			require.NoError(t, f.apply(toolcall.Write{Path: name, New: text, Whole: true}))
			assert.Equal(t, text, f.Read(name))
		})
	}
}
