package fileformat

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

var samples = []struct{ file, content, key, name, value string }{
	{".env.local", "A=1\nexport TOKEN = 'a$b' # c\n", "TOKEN", "TOKEN", "a$b"},

	{"a.json", `{"tokens": {"access_token": "a\u00e9\/b"}}`, "/tokens/access_token", "access_token", "aé/b"},
	{"a.json", `{"a/b": {"c~": ["x", "y"]}}`, "/a~1b/c~0/1", "c_", "y"},
	{"a.json", `{"a": {"pin": 12345678901234567890}}`, "a.pin", "pin", "12345678901234567890"},
	{"a.jsonc", "// a\n{\n/* b */ \"k\": \"http://v\", // c\n}\n// d", "/k", "k", "http://v"},
	{"a.json5", "{k: 'it\\'s \"a\\\nb\"', n: [0x1F, .5, +1,],}", "/k", "k", `it's "ab"`},
	{"a.json", "{\n\"a\": oops,\n\"k\": \"v\"\n}\n", "/k", "k", "v"},
	{"a.json", "{\n\"a\": \"unclosed,\n\"k\": \"v\"\n}\n", "/k", "k", "v"},

	{"a.properties", "# a\\\n! b\ndb.pass = a#b=c ${d} \n", "db.pass", "db.pass", "a#b=c ${d} "},
	{"a.properties", "k\\ 1\\:  :  a\\\n    #b\\\\\nz=1", "k 1:", "VALUE", `a#b\`},
	{"a.properties", "a=\\uZZ\nk \\u00e9\\ud83d\\ude00\\t\\q\\", "k", "k", "é😀\tq"},

	{"local.properties", `API_KEY="v"`, "API_KEY", "API_KEY", "v"},

	{".npmrc", "; a\noops\n//r.example.com/:_authToken = \"a#b==\"\n", "//r.example.com/:_authToken", "_authToken", "a#b=="},

	{".aws/credentials", "[a]\nk = x\n[b.c]\nk = a;b%(k)s\\ ; note\n", "/b.c/k", "k", `a;b%(k)s\`},
	{".pypirc", "[pypi]\n  user: me\n  password: a:b\n", "pypi.password", "password", "a:b"},
	{"a.ini", "k = 'v'\n[DEFAULT]\nk = w\n", "k", "k", "v"},
	{"a.ini", "k = 'v'\n[DEFAULT]\nk = w\n", "/DEFAULT/k", "k", "w"},
	{"my.cnf", "[oops\n[client]\nquick\n\"oops\na = `oops\npassword=v\n", "/client/password", "password", "v"},

	{"a.toml", "[[r]]\n[[r]]\na.k = '''\nb\nc'''\n", "/r/1/a/k", "k", "b\nc"},
	{"a.toml", "[[r]]\n[[r.s]]\n[[r]]\n[[r.s]]\nt = {k = [1, 'v']}\n", "/r/1/s/0/t/k/1", "k", "v"},
	{"a.toml", "a = \"oops\nb = 1\nb = 2\n[t]\nk = \"v\"\n", "t.k", "k", "v"},

	{".kube/config", "users:\n- user:\n    token: 0123 # c\n", "/users/0/user/token", "token", "0123"},
	{"a.yml", "a: 1\n---\nk: |\n  b\n  c\n", "k", "k", "b\nc\n"},
	{"a.yml", "a: &x !vault v\nk: *x\nloop: &y [*y]\n", "k", "k", "v"},
	{"a.yml", "a: 1\noops\nb: c: d\ne: *f\n\tg: 1\nh: \"oops\nk: v\n", "k", "k", "v"},
}

func TestResolveAcceptsEncodingsAndLineEndings(t *testing.T) {
	for _, c := range samples {
		t.Run(c.file, func(t *testing.T) {
			env := testenv.New(t)
			utf16Text, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+c.content)))
			require.NoError(t, err)
			for _, encoded := range []string{c.content, "\uFEFF" + strings.ReplaceAll(c.content, "\n", "\r\n"), string(utf16Text)} {
				path := env.Write(c.file, encoded)
				source := config.Source{Path: path, Key: c.key, Format: config.FormatOf(path)}
				values, warnings := Resolve(nil, []config.Source{source})
				assert.Equal(t, []Value{{c.name, c.value, source}}, values, c.content)
				assert.Empty(t, warnings, c.content)
			}
		})
	}
}

func TestResolveAcceptsEveryKeyFromRead(t *testing.T) {
	for _, c := range samples {
		t.Run(c.file, func(t *testing.T) {
			env := testenv.New(t)
			path := env.Write(c.file, c.content)
			file, err := Read(path, config.FormatOf(path))
			require.NoError(t, err)
			require.NotEmpty(t, file.Entries)
			for _, entry := range file.Entries {
				source := config.Source{Path: path, Key: entry.Key, Format: config.FormatOf(path), Name: "N"}
				values, _ := Resolve(nil, []config.Source{source})
				assert.Contains(t, values, Value{"N", entry.Value, source})
			}
		})
	}
}

func TestResolveVariablesAndWholeFiles(t *testing.T) {
	env := testenv.New(t)
	env.Setenv("HANDLE", "h")
	variable := config.Source{Env: "HANDLE"}
	file := config.Source{Path: env.Write(".env", "A=old\nEMPTY=\noops\nA=new\n"), Format: config.Dotenv}
	values, warnings := Resolve(env.Variables, []config.Source{{Env: "UNSET", Position: config.Position{File: "config.toml", Line: 3}}, variable, file})
	assert.Equal(t, []Value{{"HANDLE", "h", variable}, {"A", "old", file}, {"A", "new", file}}, values)
	require.Len(t, warnings, 1)
	assert.ErrorIs(t, warnings[0], ErrMissing)
	assert.ErrorContains(t, warnings[0], "config.toml:3: source: ")
}

func TestResolveWarningsOmitValues(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 32, "source")
	env := testenv.New(t)
	for path, expected := range map[string]string{
		env.Path("missing"):                                                       "does not exist",
		env.Project:                                                               "not a regular file",
		env.Write("other.env", "A="+secret):                                       "no value: not found",
		env.Write("a.env", "\nk='"+secret):                                        "line 2 is not valid dotenv",
		env.Write("a.json", "{\n\"k\": "+secret):                                  "line 2 is not valid json",
		env.Write("a.toml", "\nk = "+secret):                                      "line 2 is not valid toml",
		env.Write("a.yaml", "\nk: *"+secret):                                      "line 2 is not valid yaml",
		env.Write("a.ini", "\n["+secret):                                          "line 2 is not valid ini",
		env.Write("big.env", strings.Repeat(secret, 2e5)):                         "limit of 1 MiB",
		env.Write("deep.json", strings.Repeat("[", 100)+strings.Repeat("]", 100)): "limit of 64 levels",
	} {
		t.Run(expected, func(t *testing.T) {
			values, warnings := Resolve(nil, []config.Source{{Path: path, Key: secret, Format: config.FormatOf(path)}})
			assert.Empty(t, values, path)
			require.Len(t, warnings, 1, path)
			assert.ErrorContains(t, warnings[0], expected)
			assert.NotContains(t, fmt.Sprint(warnings), secret[:6])
		})
	}
}

func TestResolveLimitsTotalSize(t *testing.T) {
	env := testenv.New(t)
	var sources []config.Source
	for name := range strings.SplitSeq("abcdefg", "") {
		sources = append(sources, config.Source{Path: env.Write(name, "A=1\n#"+strings.Repeat("x", 1e6)), Format: config.Dotenv})
	}
	values, warnings := Resolve(nil, sources)
	assert.Len(t, values, 5)
	require.Len(t, warnings, 2)
	assert.ErrorContains(t, warnings[0], "limit of 4 MiB")
}

func FuzzParse(f *testing.F) {
	for _, c := range samples {
		f.Add(c.content, c.file)
	}
	f.Fuzz(func(t *testing.T, content, name string) {
		if _, err := parse([]byte(content), config.FormatOf(name)); err != nil {
			assert.Regexp(t, `^(line [1-9]\d* is not valid \w+$|past the limit)`, err.Error())
		}
	})
}
