// Package exception estimates how much protection an exception removes. It tests the exception against
// synthetic secrets, because a broad pattern can be written in many ways.
package exception

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/toolcall"
)

// Review returns an error if a would disable protection, and a warning if it may expose real secrets.
func Review(env process.Env, root string, a config.Allow) (warning string, err error) {
	switch {
	case a.Path != "":
		return reviewPath(env, root, a)
	case a.Command != "":
		return reviewCommand(env.Home(), root, a.Command)
	default:
		return reviewPattern(a.Pattern)
	}
}

// A probe is one kind of secret, with samples separated by white space.
type probe struct{ kind, samples string }

// findCoveredKinds returns the kinds of the probes that have a sample for which covers is true.
func findCoveredKinds(probes []probe, covers func(sample string) bool) (kinds []string) {
	for _, p := range probes {
		for sample := range strings.FieldsSeq(p.samples) {
			if covers(sample) {
				kinds = append(kinds, p.kind)
				break
			}
		}
	}
	return kinds
}

// rateCoverage accepts an exception that covers no kind, warns about one kind, and rejects more.
func rateCoverage(kinds []string, advice string) (warning string, err error) {
	switch len(kinds) {
	case 0:
		return "", nil
	case 1:
		return "This shows " + kinds[0] + " to the model.", nil
	}
	return "", newTooBroadError(fmt.Sprintf("it covers %s as well as %s", kinds[0], kinds[1]), advice)
}

func newTooBroadError(reason, advice string) error {
	return fmt.Errorf("that would switch protection off, as %s; %s", reason, advice)
}

func reviewPath(env process.Env, root string, a config.Allow) (string, error) {
	rules := config.Config{Root: root, Allow: []config.Allow{a}}
	return rateCoverage(findCoveredKinds([]probe{
		{"the project's dotenv secrets", ".env .env.local .env.production"},
		{"the project's private keys", "any.pem any.key any/any.pem any/any.key"},
		{"the project's credential files", "credentials.json secrets.yml terraform.tfstate"},
		{"your SSH keys", "~/.ssh/id_rsa ~/.ssh/id_ed25519"},
		{"your cloud credentials", "~/.aws/credentials ~/.kube/config ~/.config/gcloud/credentials.db"},
		{"your registry and git logins", "~/.npmrc ~/.netrc ~/.docker/config.json ~/.config/gh/hosts.yml"},
		{"your agents' logins", "~/.claude/.credentials.json ~/.codex/auth.json"},
		{"what your shell exports", "~/.bashrc ~/.zshrc"},
	}, func(sample string) bool {
		return rules.AllowsPath(filesystem.ResolvePath(root, env.ExpandHome(sample)))
	}), "name the file, or the directory of test data")
}

func reviewPattern(pattern string) (string, error) {
	// The syntax error is omitted because it quotes the pattern, which may be a secret.
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return "", errors.New("the pattern is not a valid regular expression; see https://pkg.go.dev/regexp/syntax")
	}
	return rateCoverage(findCoveredKinds([]probe{
		{"any hexadecimal secret", "{{hex:32}} {{hex:40}} {{hex:64}}"},
		{"any random token", "{{alnum:16}} {{alnum:24}} {{alnum:32}} {{alnum:40}} {{b64:40}} {{b64url:43}}"},
		{"any UUID used as a key", "{{uuid}}"},
		{"any password", "Tr0ub4dor&3 correcthorse"},
		{"any GitHub token", "ghp_{{alnum:36}} gho_{{alnum:36}} github_pat_{{alnum:22}}_{{alnum:59}}"},
		{"any AWS key", "AKIA{{upper:16}}"},
		{"any model provider's key", "sk-ant-api03-{{b64url:95}} sk-proj-{{b64url:120}} AIza{{b64url:35}}"},
		{"any live Stripe key", "sk_live_{{alnum:24}}"},
		{"any JSON web token", "eyJ{{b64url:33}}.eyJ{{b64url:60}}.{{b64url:43}}"},
	}, func(sample string) bool {
		return expression.MatchString(fakesecret.Expand(sample, "probe"))
	}), "spell out the non-secret value, or a prefix that only such values have")
}

func reviewCommand(home, root, command string) (string, error) {
	if MaskCommand(command) != command {
		return "", errors.New("the command seems to contain a secret, which the configuration never does; put * in its place")
	}
	program, arguments, _ := strings.Cut(strings.TrimSpace(command), " ")
	if strings.Contains(program, "*") {
		return "", newTooBroadError("* matches any program", "spell out the program's name")
	}
	evaluator := guard.New(process.Env{"HOME=" + home}, config.Config{Root: root, Mode: config.Guard})
	evaluateWith := func(words string) guard.Verdict {
		return evaluator.Evaluate(toolcall.Call{Dir: root, Command: strings.ReplaceAll(command, "*", words)})
	}
	for _, fill := range []struct{ nonSecret, secret, kind string }{
		{"true", "env", "any command"},
		{"x notes.txt", "x ~/.ssh/id_rsa", "any secret file"},
		{"HOME", "API_SECRET", "any secret variable"},
		{"$HOME", "$API_SECRET", "any secret variable"},
	} {
		if !evaluateWith(fill.nonSecret).Denied() && evaluateWith(fill.secret).Denied() {
			return "", newTooBroadError("* could match "+fill.kind, "spell out the arguments, or allow a file with --path")
		}
	}
	if strings.HasPrefix(strings.TrimSpace(arguments), "*") {
		return "This lets the model see every secret that the program can print.", nil
	}
	if verdict := evaluateWith("x"); verdict.Denied() {
		return "This lets the model see secrets that the rule " + verdict.Rule + " keeps from it.", nil
	}
	return "", nil
}

// MaskCommand returns a command with any secret in it masked.
func MaskCommand(command string) string {
	return redact.New(redact.Options{}).MaskString(command)
}
