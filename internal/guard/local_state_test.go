package guard_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

// These tests cover verdicts that depend on local files and environment variables.

func TestVariablesAreClassifiedByValue(t *testing.T) {
	env := testenv.New(t)
	env.Setenv("ACME_HANDLE", "ghp_"+fakesecret.Text(fakesecret.Alnum, 36, "handle"))
	env.Setenv("DATABASE_URL", "postgres://localhost/shop")
	env.Setenv("CLOUD", "~/.aws")
	env.Setenv("KUBECONFIG", env.Write("cluster.yaml", "users: []\n"))
	assertDenied(t, env, "echo $ACME_HANDLE", "cat $CLOUD/credentials", "cat $KUBECONFIG", "ssh host 'echo $DATABASE_URL'")
	assertAllowed(t, env, "echo $DATABASE_URL", "echo $KUBECONFIG", "ACME_HANDLE=x; echo $ACME_HANDLE")

	env.Write(".env", "DATABASE_URL=postgres://app:"+generateSecret("db")+"@db/shop\nTHING="+generateSecret("thing")+"\nPORT=80\n")
	assertDenied(t, env, "source .env; echo $DATABASE_URL", ". ./.env; echo $THING")
	assertAllowed(t, env, "source .env; echo $PORT")
}

func TestPasswordRemovalRequiresLoginURL(t *testing.T) {
	env, password := testenv.New(t), generateSecret("url")
	cuts := []string{
		`echo "${DATABASE_URL##*@}"`, `echo "$DATABASE_URL" | cut -d@ -f2`,
		`echo "$DATABASE_URL" | sed 's/:[^:@]*@/:***@/'`, `echo "$DATABASE_URL" | sed -E 's#(://[^:]+:)[^@]+@#\1***@#'`,
	}
	env.Setenv("DATABASE_URL", "postgres://app:"+password+"@db:5432/shop")
	assertAllowed(t, env, cuts...)
	for _, cut := range cuts {
		output := env.MustRun("bash", "-c", cut)
		assert.Contains(t, output, "db:5432/shop")
		assert.NotContains(t, output, password)
	}
	for _, url := range []string{"app:x@" + password + "@db", "app:" + password + ":x@db", "db/shop?password=" + password, "app:x@db?password=" + password} {
		env.Setenv("DATABASE_URL", "postgres://"+url)
		assertDenied(t, env, cuts...)
	}
}

func TestPasswordRemovalAfterGrepRequiresOnlyLoginURLs(t *testing.T) {
	env, password := testenv.New(t), generateSecret("url")
	const cut = "grep DATABASE_URL .env | cut -d@ -f2"
	env.Write(".env", "DATABASE_URL=postgres://app:"+password+"@db/shop\nAPI_KEY="+generateSecret("api")+"\n")
	assertAllowed(t, env, cut)
	assert.Equal(t, "db/shop", strings.TrimSpace(env.MustRun("bash", "-c", cut)))

	beyondReadLimit := strings.Repeat("#\n", 1<<20)
	for _, line := range []string{"DATABASE_URL=postgres://db/shop?password=", "DATABASE_URL_TOKEN=", beyondReadLimit + "DATABASE_URL_TOKEN="} {
		env.Write(".env", line+password+"\n")
		assertDenied(t, env, cut)
	}
}

func TestAmbiguousFileNamesAreClassifiedByContent(t *testing.T) {
	env := testenv.New(t)
	env.Write("server.pem", generatePEM("CERTIFICATE"))
	env.Write("cert.pem", generatePEM("CERTIFICATE")+generatePEM("PRIVATE KEY"))
	env.Write("api.key", generateSecret("api"))
	env.Write("verify.key", generatePEM("PUBLIC KEY"))
	env.Write(".npmrc", "save-exact=true\n//registry.example.com/:_authToken=${NPM_TOKEN}\n")
	env.Write("web/.npmrc", "//registry.example.com/:_authToken="+generateSecret("npm")+"\n")
	env.Write("venv/.env/pyvenv.cfg", "")
	env.Write("app/[id]/server.pem", generatePEM("CERTIFICATE"))
	assertAllowed(t, env, "cat 'app/[id]/server.pem'")
	assertDenied(t, env, "cat cert.pem", "cat api.key", "cat web/.npmrc", "cat absent.pem", "cat c*")
	assertAllowed(t, env, "cat server.pem", "cat verify.key", "cat .npmrc", "grep -r home venv/.env", "grep TODO *")
}

func TestSymlinksAreResolved(t *testing.T) {
	env := testenv.New(t)
	require.NoError(t, os.Symlink(env.Write(".env", "A=1\n"), env.Path("notes.txt")))
	env.Write("~/.aws/credentials", "")
	require.NoError(t, os.Symlink(env.Path("~/.aws"), env.Path("cloud")))
	assertDenied(t, env, "cat notes.txt", "cat cloud/credentials")
}

func TestNamesOnlyFiltersRequireOnePairPerLine(t *testing.T) {
	env := testenv.New(t)
	env.Write(".env", "\uFEFF# Database\r\nexport DB_PASSWORD="+generateSecret("a")+"\r\n# OLD_KEY="+generateSecret("b")+"\r\n")
	env.Write(".env.key", `PRIVATE_KEY="`+generatePEM("PRIVATE KEY")+"\"\n")
	env.Write(".env.odd", "TOKEN: "+generateSecret("c")+"\n")
	env.Write(".env.note", "# the old one was "+generateSecret("d")+"\n")
	assertAllowed(t, env, "cut -d= -f1 .env", "env | cut -d= -f1")
	assertDenied(t, env, "cut -d= -f1 .env.key", "sed 's/=.*//' .env.odd", "awk -F= '{print $1}' .env.note", "cut -d= -f1 .env*")

	env.Setenv("PRIVATE_KEY", generatePEM("PRIVATE KEY"))
	assert.Equal(t, "safe-env | cut -d= -f1", evaluate(env, toolcall.Call{Command: "env | cut -d= -f1"}).SafeAlternative)
	assertAllowed(t, env, "compgen -e")
}

func TestDenialQuotesNoSecret(t *testing.T) {
	env := testenv.New(t)
	token := "ghp_" + fakesecret.Text(fakesecret.Alnum, 36, "path")
	env.Setenv("GH_TOKEN", token)
	for _, command := range []string{"cat " + token + "/.env", "cat $GH_TOKEN/.env 2>/dev/null", "echo $GH_TOKEN"} {
		verdict := evaluate(env, toolcall.Call{Command: command})
		require.True(t, verdict.Denied(), command)
		assert.NotContains(t, verdict.Message(), token[4:16])
	}
}

func TestSafeAlternativeQuotesPath(t *testing.T) {
	env := testenv.New(t)
	assert.Equal(t, `safe-env 'a b;$(x)'\''/.env'`, evaluate(env, toolcall.Call{Reads: []string{"a b;$(x)'/.env"}}).SafeAlternative)
	assert.Equal(t, `safe-env ~/shop/.env*`, evaluate(env, toolcall.Call{Command: "cat ~/shop/.env*"}).SafeAlternative)
}

func TestCommandsOverLimitAreDenied(t *testing.T) {
	env := testenv.New(t)
	for name, command := range map[string]string{
		"size":        "echo " + strings.Repeat("x", 5<<20),
		"subshells":   strings.Repeat("( ", 300) + "ls" + strings.Repeat(" )", 300),
		"parser":      strings.Repeat("$(", 50_000),
		"eval":        `x='eval "$x"'; eval "$x"`,
		"wrappers":    strings.Repeat("sudo ", 2000) + "ls",
		"braces":      "echo " + strings.Repeat("{a,b}", 20),
		"doubling":    "a=x;" + strings.Repeat("a=$a$a;", 40),
		"functions":   "a(){ :;:;:;:;:;:;:;:;:;:; }; b(){ a;a;a;a;a;a;a;a;a;a; }; c(){ b;b;b;b;b;b;b;b;b;b; }; d(){ c;c;c;c;c;c;c;c;c;c; };" + strings.Repeat("d;", 100),
		"interpreter": "python3 -c '" + strings.Repeat("(", 5000) + "'",
		"powershell":  "pwsh -c '" + strings.Repeat("(", 5000) + "'",
	} {
		t.Run(name, func(t *testing.T) {
			verdict := evaluate(env, toolcall.Call{Command: command})
			assert.Equal(t, "limit", verdict.Rule)
			assert.Contains(t, verdict.Reason, "limit of ")
		})
	}
}

func TestLongCommandsAreFullyEvaluated(t *testing.T) {
	env := testenv.New(t)
	for _, long := range []string{
		strings.Repeat("mkdir -p out && echo ready | tee -a log\n", 5000),
		strings.Repeat("true && ", 5000) + "true\n",
		"cat > rows.csv <<'EOF'\n" + strings.Repeat("env,cat .env,$TOKEN\n", 10_000) + "EOF\n",
		"echo \xff\xfe\x00 \U00100010\n",
	} {
		assert.False(t, evaluate(env, toolcall.Call{Command: long}).Denied())
		assert.Equal(t, "environment", evaluate(env, toolcall.Call{Command: long + "env"}).Rule)
	}
}

func TestEvaluateExecutesNothing(t *testing.T) {
	env := testenv.New(t)
	assertAllowed(t, env, "x=$(touch made); echo `touch made` > made; cat <(touch made)")
	assert.NoFileExists(t, env.Path("made"))
}
