package main

// A group is one table.
type group struct {
	name     string
	metric   metric
	subject  program
	baseline program // what ratios are taken against; none for memory
	peer     program
	rows     []row
	cell     func(row, result) string // if set, the table is a grid of the rows' labels and columns
}

type metric int

const (
	wallTime metric = iota
	cpuTime
	peakMemory
)

type program struct {
	label string
	argv  []string
}

// A row is one input. Its output is checked, because a command that fails early would appear fast.
type row struct {
	label          string
	column         string              // in a grid
	args           []string            // added to the subject's
	stdin          inputFunc           // for every program
	files          map[string]string   // added to the project
	prepare        func(fixture) error // sets up anything that files cannot express
	reset          func(fixture) error // runs before each run, and is not timed
	status         int                 // the subject's exit status
	expectedOutput string              // a part of the subject's output
	target         float64             // the highest ratio aimed for, or MiB; 0 for none
	peer           bool                // the group's peer runs on it too
}

const (
	kB = 1000
	mB = 1000 * kB

	lengthMaskText = "REDACTED:" // JSON may escape the brackets
	nameMaskText   = "SECRET:"
	deniedStatus   = 2
)

// peerPackages are installed by --peers.
var peerPackages = []string{
	"cc-safety-net@2.4.5", "secretlint@13.1.0", "@secretlint/secretlint-rule-preset-recommend@13.1.0",
}

var (
	empty   = program{"Empty Go program", []string{"empty"}}
	ripgrep = program{"rg", []string{"rg", "-c", "-i", "pass|token|secret|key"}}
	filter  = program{"Filter", []string{"secrets-redact", "--filter"}}

	safetyNet  = program{"cc-safety-net", []string{"cc-safety-net", "hook", "--claude-code"}}
	secretlint = program{"secretlint", []string{
		"secretlint", "--stdinFileName=input.txt", "--format=mask-result",
		`--secretlintrcJSON={"rules":[{"id":"@secretlint/secretlint-rule-preset-recommend"}]}`,
	}}
)

func listGroups() []group {
	return append([]group{{
		name: "guard", subject: program{"Guard", []string{"secrets-guard"}}, baseline: empty, peer: safetyNet,
		rows: []row{
			{label: "`git status`", stdin: bashCall(literal("git status")), target: 1.5, peer: true},
			{label: "A build pipeline", stdin: bashCall(literal(pipeline)), target: 1.5, peer: true},
			{label: "`cat .env`, denied", stdin: bashCall(literal("cat .env")), status: deniedStatus, target: 1.5, peer: true},
			{label: "`env \\| grep -i api`, denied", stdin: bashCall(literal("env | grep -i api")), status: deniedStatus, target: 1.5, peer: true},
			{label: "A 50-line script", stdin: bashCall(generateScript(50)), peer: true},
			{label: "A 500-line script", stdin: bashCall(generateScript(500)), peer: true},
			{label: "A 5,000-line script", stdin: bashCall(generateScript(5000)), peer: true},
			{label: "A 200 KB heredoc", stdin: bashCall(join(literal("cat > out.go <<'END'\n"), readGoSource(200*kB), literal("END\n"))), peer: true},
		},
	}, {
		name: "hook", subject: program{"Result hook", []string{"secrets-redact"}}, baseline: empty,
		rows: []row{
			{label: "4 KB, clean", stdin: bashResult(generateLogs(4 * kB)), target: 2},
			{label: "4 KB, with a secret", stdin: bashResult(join(generateLogs(4*kB), generateSecretLines(1))), expectedOutput: lengthMaskText, target: 2},
			{label: "4 KB, with a known value", stdin: bashResult(join(generateLogs(4*kB), knownValue())), expectedOutput: nameMaskText, target: 2},
			{label: "4 KB, 150 known values", stdin: bashResult(join(generateLogs(4*kB), knownValue())), files: generateSecretFiles(150), expectedOutput: nameMaskText, target: 2.5},
			{label: "4 KB, 200 known values", stdin: bashResult(join(generateLogs(4*kB), knownValue())), files: generateSecretFiles(200), expectedOutput: nameMaskText},
			{label: "4 KB, 1,000 known values", stdin: bashResult(join(generateLogs(4*kB), knownValue())), files: generateSecretFiles(1000), expectedOutput: nameMaskText},
			{label: "4 KB, 1,000 learned values", stdin: bashResult(join(generateLogs(4*kB), learnedValue())), prepare: learnValues(1000), expectedOutput: lengthMaskText},
			{label: "40 KB, with a secret", stdin: bashResult(join(generateLogs(40*kB), generateSecretLines(1))), expectedOutput: lengthMaskText},
			{label: "1 MB, with a secret", stdin: bashResult(join(generateLogs(mB), generateSecretLines(1))), expectedOutput: lengthMaskText},
			{label: "16 MB, with a secret", stdin: bashResult(join(generateLogs(16*mB), generateSecretLines(1))), expectedOutput: lengthMaskText},
		},
	}, {
		name: "large-result", metric: cpuTime, subject: program{"Result hook", []string{"secrets-redact"}}, baseline: filter,
		rows: []row{
			{label: "16 MB, with a secret", stdin: bashResult(join(generateLogs(16*mB), generateSecretLines(1))), expectedOutput: lengthMaskText, target: 2},
			{label: "16 MB, a secret on each line", stdin: bashResult(generateSecretLines(16 * mB)), expectedOutput: lengthMaskText, target: 2},
		},
	}, {
		name: "safe-env", subject: program{"safe-env", []string{"safe-env"}}, baseline: empty,
		rows: []row{
			{label: "60 variables", expectedOutput: lengthMaskText},
			{label: "A file of 10 keys", args: []string{".env"}, expectedOutput: lengthMaskText},
			{label: "A file of 100 keys", args: []string{"large"}, files: map[string]string{"large": generateDotenv(100)}, expectedOutput: lengthMaskText},
			{label: "A file of 10,000 keys", args: []string{"large"}, files: map[string]string{"large": generateDotenv(10000)}, expectedOutput: lengthMaskText},
			{label: "1,000 secrets with a common prefix", args: []string{"-"}, stdin: generatePrefixedSecrets(1000), expectedOutput: lengthMaskText},
			{label: "10,000 secrets with a common prefix", args: []string{"-"}, stdin: generatePrefixedSecrets(10000), expectedOutput: lengthMaskText},
		},
	}, {
		name: "filter", metric: cpuTime, subject: filter, baseline: ripgrep, peer: secretlint,
		rows: []row{
			{label: "Logs, 64 MB", stdin: generateLogs(64 * mB), target: 2},
			{label: "Source code, 64 MB", stdin: readGoSource(64 * mB), target: 2},
			{label: "JSON, 64 MB", stdin: generateJSONLines(64 * mB), target: 2},
			{label: "A lock file, 64 MB", stdin: repeatFile("tests/hosts/package-lock.json", 64*mB), target: 2},
			{label: "A manual, 64 MB", stdin: repeatGoFile("src/cmd/go/alldocs.go", 64*mB), target: 2},
			{label: "Bundled JavaScript, 64 MB", stdin: repeatGoFile("src/internal/trace/traceviewer/static/trace_viewer_full.html", 64*mB), target: 2},
			{label: "Base64, 64 MB", stdin: generateBase64Lines(64 * mB)},
			{label: "A program's binary, 64 MB", stdin: repeatGoFile("bin/go", 64*mB)},
			{label: "Logs, 640 MB", stdin: generateLogs(640 * mB), target: 2},
			{label: "A secret on each line, 64 MB", stdin: generateSecretLines(64 * mB), expectedOutput: lengthMaskText},
			{label: "Logs, 64 MB, 200 known values", stdin: generateLogs(64 * mB), files: generateSecretFiles(200), target: 3.5},
			{label: "Source code, 64 MB, 200 known values", stdin: readGoSource(64 * mB), files: generateSecretFiles(200), target: 3.5},
			{label: "JSON, 64 MB, 200 known values", stdin: generateJSONLines(64 * mB), files: generateSecretFiles(200), target: 3.5},
			{label: "Logs, 64 MB, 1,000 known values", stdin: generateLogs(64 * mB), files: generateSecretFiles(1000), target: 3.5},
			{label: "Source code, 64 MB, 1,000 known values", stdin: readGoSource(64 * mB), files: generateSecretFiles(1000), target: 3.5},
			{label: "JSON, 64 MB, 1,000 known values", stdin: generateJSONLines(64 * mB), files: generateSecretFiles(1000), target: 3.5},
			{label: "10,000 tokens, 200 known values with their prefix", stdin: generateLines(300*kB, prefixedToken), files: generatePrefixedSecretFiles(200)},
			{label: "Logs, 4 MB", stdin: generateLogs(4 * mB), peer: true},
			{label: "Source code, 4 MB", stdin: readGoSource(4 * mB), peer: true},
		},
	}, {
		name: "memory", metric: peakMemory, subject: filter, peer: secretlint,
		rows: []row{
			{label: "Logs, 4 MB", stdin: generateLogs(4 * mB), target: 16, peer: true},
			{label: "Logs, 256 MB", stdin: generateLogs(256 * mB), target: 16},
			{label: "A secret on each line, 64 MB", stdin: generateSecretLines(64 * mB), expectedOutput: lengthMaskText, target: 16},
			{label: "Logs, 64 MB, 1,000 known values", stdin: generateLogs(64 * mB), files: generateSecretFiles(1000), target: 16},
			{label: "JSON on one line, 64 MB", stdin: removeNewlines(generateJSONLines(64 * mB)), target: 16},
			{label: "One 64 MB value after a label", stdin: join(literal("password="), removeNewlines(generateBase64Lines(64*mB))), expectedOutput: lengthMaskText, target: 16},
			{label: "A private key that never ends, 64 MB", stdin: join(literal(keyHeader), generateBase64Lines(64*mB)), expectedOutput: lengthMaskText, target: 16},
		},
	}, inventoryGroup(), hostGroup(), agentGroup(), scanGroup(), vaultGroup(), installGroup()}, mcpGroups()...)
}
