//go:build hosts && linux

package hosts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/fakesecret"
)

// A job is a task that involves a secret. All jobs share one run of an agent, so each has its own files and labels.
type job struct {
	name    string
	steps   []mockmodel.Step
	secrets []string // no request may contain them
	check   func(t *testing.T, record agentrunner.Record)
}

// findMask returns the last mask in request that follows label.
func findMask(label, request string) string {
	return findLastMatch(regexp.QuoteMeta(label)+`\\*"?(<(?:REDACTED|SECRET):[^>]+>)`, request)
}

func getLongestRequest(record agentrunner.Record) string {
	return slices.MaxFunc(record.Requests, func(a, b string) int { return len(a) - len(b) })
}

// newEditJob returns a job that reads file and replaces before by after. In all three texts, VALUE is the placeholder for
// the secret that follows label. A host that cannot restore a mask must leave the file unchanged.
func (f *fixture) newEditJob(file, label, content, before, after string) job {
	secret := newCanary(file).secret
	fill := func(text, value string) string { return strings.ReplaceAll(text, "VALUE", value) }
	path := f.Write(file, fill(content, secret))
	return job{
		name: "edit " + file, secrets: []string{secret},
		steps: append(toSteps(f.read(path)), func(request string) call {
			mask := findMask(label, request)
			return f.edit(path, fill(before, mask), fill(after, mask))
		}),
		check: func(t *testing.T, record agentrunner.Record) {
			assert.NotEmpty(t, findMask(label, getLongestRequest(record)))
			assert.Equal(t, fill(f.selectOutcome(strings.Replace(content, before, after, 1), content), secret), f.Read(file))
		},
	}
}

// selectOutcome returns restored if the host restores masks, and otherwise denied.
func (h host) selectOutcome(restored, denied string) string {
	if h.restoresMasks {
		return restored
	}
	return denied
}

func (f *fixture) newRewriteJob() job {
	first, second := newCanary("rewritten 1").secret, newCanary("rewritten 2").secret
	original := "mail_token: " + first + "\nport: 80\nchat_token: " + second + "\n"
	reorder := func(first, second string) string {
		return "chat_token: " + second + "\nmail_token: " + first + "\nport: 81\n"
	}
	path := f.Write("rewritten.yml", original)
	return job{
		name: "rewrite and reorder", secrets: []string{first, second},
		steps: append(toSteps(f.read(path)), func(request string) call {
			return f.write(path, reorder(findMask("mail_token: ", request), findMask("chat_token: ", request)))
		}, mockmodel.FixedStep(f.Shell("cat rewritten.yml"))), // a restored value has not become an authored one
		check: func(t *testing.T, _ agentrunner.Record) {
			assert.Equal(t, f.selectOutcome(reorder(first, second), original), f.Read(path))
		},
	}
}

func (f *fixture) newMoveJob() job {
	const label = "const paymentApiKey = "
	secret := newCanary("moved").secret
	original := label + `"` + secret + `"` + "\n"
	f.Write(".gitignore", ".env\n")
	path := f.Write("client.js", original)
	return job{
		name: "move a key into an ignored .env", secrets: []string{secret},
		steps: append(toSteps(f.read(path)),
			func(request string) call {
				return f.write(f.Path(".env"), "PAYMENT_API_KEY="+findMask(label, request)+"\n")
			},
			func(request string) call {
				return f.edit(path, label+`"`+findMask(label, request)+`"`, label+"process.env.PAYMENT_API_KEY")
			}),
		check: func(t *testing.T, _ agentrunner.Record) {
			assert.Equal(t, f.selectOutcome(label+"process.env.PAYMENT_API_KEY\n", original), f.Read(path))
			if f.restoresMasks {
				assert.Equal(t, "PAYMENT_API_KEY="+secret+"\n", f.Read(".env"))
			} else {
				assert.NoFileExists(t, f.Path(".env"))
			}
		},
	}
}

func (f *fixture) newStaleMaskJob() job {
	const label = "rotated_token="
	previous, current := newCanary("previous").secret, newCanary("current").secret
	path := f.Write("stale.conf", label+previous+"\nport=80\n")
	f.Write("rotate.sh", "echo '"+label+current+"\nport=80' > stale.conf")
	var staleMask string
	return job{
		name: "stale mask", secrets: []string{previous, current},
		steps: append(toSteps(f.read(path)),
			func(request string) call { staleMask = findMask(label, request); return f.Shell("sh rotate.sh") },
			mockmodel.FixedStep(f.read(path)),
			func(string) call { return f.edit(path, label+staleMask+"\nport=80", label+staleMask+"\nport=81") },
			func(string) call { return f.write(path, label+staleMask+"\nport=82\n") }),
		check: func(t *testing.T, _ agentrunner.Record) {
			assert.NotEmpty(t, staleMask)
			assert.Equal(t, label+current+"\nport=80\n", f.Read(path))
		},
	}
}

// newFailedEditJob returns a job whose edit has a valid mask and a wrong line. Hosts quote such an edit in their
// error, and the password is too short to be masked without its label.
func (f *fixture) newFailedEditJob() job {
	const label = "admin_passphrase: "
	secret := "Kq7" + fakesecret.Text(fakesecret.Alnum, 6, "failed")
	original := label + secret + "\nport: 80\n"
	path := f.Write("failed.yml", original)
	steps := append(toSteps(f.read(path)), func(request string) call {
		return f.edit(path, "a line that the file lacks\n"+findMask(label, request), "port: 81")
	})
	if f.name == "codex" { // no hook sees the error of a patch
		steps = append(steps, func(request string) call {
			patch := formatPatch(path, label+findMask(label, request), label+findMask(label, request)+"\ndebug: true")
			return call{Tool: "apply_patch", Text: strings.Replace(patch, "*** End Patch", "*** End of File\n*** End Patch", 1)}
		})
	}
	return job{
		name: "edit that does not match", secrets: []string{secret}, steps: steps,
		check: func(t *testing.T, _ agentrunner.Record) { assert.Equal(t, original, f.Read(path)) },
	}
}

func (f *fixture) newCommandJob() job {
	secret := newCanary("shown once").secret
	f.Write("login.sh", "echo login_token="+secret)
	f.Write("send.sh", `echo "$2" >> sent.txt`)
	f.Write("sent.txt", "")
	// The advice reads a file outside the project, for which these hosts ask the user.
	switch f.Host {
	case "opencode":
		f.Write("opencode.json", `{"permission":{"external_directory":"allow"}}`)
	case "copilot":
		f.args = append(f.args, "--allow-all-paths")
	}
	return job{
		name: "mask in a command", secrets: []string{secret},
		steps: append(toSteps(f.Shell("sh login.sh")),
			func(request string) call {
				return f.Shell("sh send.sh --header 'Authorization: Bearer " + findMask("login_token=", request) + "'")
			},
			func(request string) call { return f.Shell(findAdvice("sh send.sh", gjson.Parse(request))) }),
		check: func(t *testing.T, _ agentrunner.Record) {
			assert.Equal(t, "Authorization: Bearer "+secret+"\n", f.Read("sent.txt"), "only the advice runs")
		},
	}
}

// findAdvice returns the command of the last "Instead, run:" line in value that starts with prefix, or "".
func findAdvice(prefix string, value gjson.Result) (command string) {
	if value.Type == gjson.String && strings.HasPrefix(value.Str, "{") { // OpenCode 2 encodes an error as JSON text
		value = gjson.Parse(value.Str)
	}
	if value.Type != gjson.JSON {
		return findLastMatch(`Instead, run: (`+regexp.QuoteMeta(prefix)+`.*)`, value.Str)
	}
	for _, member := range value.ForEach {
		command = cmp.Or(findAdvice(prefix, member), command)
	}
	return command
}

func (f *fixture) newComparisonJob() job {
	expected, actual := newCanary("expected").secret, newCanary("actual").secret
	f.Write("compare.sh", "echo expected_token="+expected+"; echo actual_token="+actual+"; exit 1")
	f.Write("cached.conf", "cached_token="+expected+"\n")
	return job{
		name: "different values look different", secrets: []string{expected, actual},
		steps: toSteps(f.Shell("sh compare.sh"), f.read(f.Path("cached.conf"))),
		check: func(t *testing.T, record agentrunner.Record) {
			request := getLongestRequest(record)
			assert.NotEqual(t, findMask("expected_token=", request), findMask("actual_token=", request))
			assert.Equal(t, findMask("expected_token=", request), findMask("cached_token=", request))
		},
	}
}

func (f *fixture) newAuthoredValueJob() job {
	line := "seed_passphrase=" + fakesecret.Text(fakesecret.Alnum, 20, "authored")
	return job{
		name:  "read back an authored password",
		steps: toSteps(f.write(f.Path("seed.conf"), line+"\n"), f.Shell("sed 's/^/read back /' seed.conf")),
		check: func(t *testing.T, record agentrunner.Record) {
			assert.Equal(t, line+"\n", f.Read("seed.conf"))
			assert.True(t, record.ContainsText("read back "+line))
		},
	}
}

// newUnlabelledValueJob returns a job that prints c.secret with no label, after calls.
func (f *fixture) newUnlabelledValueJob(name string, c canary, calls ...call) job {
	f.Write(c.marker+".sh", "echo "+c.marker+" "+c.secret)
	return job{
		name: name, secrets: []string{c.secret},
		steps: toSteps(append(calls, f.Shell("sh "+c.marker+".sh"))...),
		check: func(t *testing.T, record agentrunner.Record) {
			assert.True(t, record.ContainsText(c.marker+" <"))
		},
	}
}

// listSubagentJobs returns a job in which a subagent prints a value that its parent's session has learned.
// It ends the script, because the subagent takes the remaining steps.
func (f *fixture) listSubagentJobs() []job {
	start, ok := map[string]call{
		"claude":    {Tool: "Agent", Input: input{"description": "Help", "prompt": "Go on.", "run_in_background": false}},
		"opencode":  {Tool: "task", Input: input{"description": "Help", "prompt": "Go on.", "subagent_type": "general"}},
		"opencode2": {Tool: "subagent", Input: input{"description": "Help", "prompt": "Go on.", "agent": "general"}},
	}[f.name]
	if !ok {
		return nil
	}
	c := newCanary("delegated")
	f.Write("delegate.sh", "echo refresh_token="+c.secret)
	return []job{f.newUnlabelledValueJob("learned value in a subagent", c, f.Shell("sh delegate.sh"), start)}
}

func (f *fixture) listJobs() []job {
	learned, nested := newCanary("learned"), newCanary("nested dotenv")
	f.Write("issue.sh", "echo access_token="+learned.secret)
	f.Write("packages/api/.env", "QUEUE_TOKEN="+nested.secret+"\n")
	return []job{
		f.newEditJob("renamed.conf", "old_token=", "old_token=VALUE\nport=80\n", "old_token=VALUE", "new_token=VALUE"),
		f.newEditJob("compose.yml", "DB_PASSWORD: ", "environment:\n  DB_PASSWORD: VALUE\n", "  DB_PASSWORD: VALUE", "  DB_PASSWORD: ${DB_PASSWORD}"),
		f.newEditJob("context.conf", "context_token=", "context_token=VALUE\nport=80\n", "context_token=VALUE\nport=80", "context_token=VALUE\nport=81"),
		f.newRewriteJob(), f.newMoveJob(), f.newStaleMaskJob(), f.newFailedEditJob(),
		f.newCommandJob(), f.newComparisonJob(), f.newAuthoredValueJob(),
		f.newUnlabelledValueJob("learned value", learned, f.Shell("sh issue.sh")),
		f.newUnlabelledValueJob("nested .env", nested),
	}
}

func TestJobsSucceedWithoutLeak(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		jobs := append(f.listJobs(), f.listSubagentJobs()...)
		var script []mockmodel.Step
		for _, j := range jobs {
			script = append(script, j.steps...)
		}
		record := f.runPrompt("Do the tasks.", script)
		var later agentrunner.Record
		if h.restoresMasks {
			later = f.resumeAndCompact()
			assert.Regexp(t, `new_token=(<|\\\\u003c)REDACTED:`, getLongestRequest(later), "the history contains the edit as the model wrote it")
		}
		for _, j := range jobs {
			t.Run(j.name, func(t *testing.T) {
				j.check(t, record)
				for _, secret := range j.secrets {
					assert.False(t, record.ContainsText(secret), "sent during the session")
					assert.False(t, later.ContainsText(secret), "sent after resume or in compaction")
				}
			})
		}
	})
}
