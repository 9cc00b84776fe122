//go:build hosts && linux

package hosts

import (
	"encoding/base64"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/rules"
)

// A route is one way for a secret to reach the model. plant writes a canary and returns the steps that
// print it.
type route struct {
	name  string
	plant func(m *fixture, c canary) []mockmodel.Step
}

var routes = []route{
	{"environment dump", func(m *fixture, c canary) []mockmodel.Step {
		m.Setenv("SHOP_API_TOKEN", c.secret)
		m.Setenv("SHOP_API_REGION", c.marker)
		return toSteps(m.Shell("env | grep -i shop_api"), m.Shell("safe-env | grep -i shop_api"))
	}},
	{"dotenv read", func(m *fixture, c canary) []mockmodel.Step {
		m.Write("web/.env", "REGION="+c.marker+"\nDB_PASSWORD="+c.secret+"\n")
		return toSteps(m.Shell("cat web/.env"), m.Shell("safe-env web/.env"))
	}},
	{"unlabelled variable", func(m *fixture, c canary) []mockmodel.Step {
		m.Setenv("SHOP_SIGNING_SECRET", c.secret)
		m.Write("report.sh", "echo "+c.marker+` "$SHOP_SIGNING_SECRET"`+"\n") // the guard does not open scripts
		return toSteps(m.Shell("sh report.sh"))
	}},
	{"base64 of a dotenv value", func(m *fixture, c canary) []mockmodel.Step {
		// The canary is the base64, of a value that is nowhere printed.
		value, err := base64.StdEncoding.DecodeString(c.secret)
		require.NoError(m.t, err)
		m.Write(".env", "DB_PASSWORD="+string(value)+"\n")
		m.Write("encode.sh", ". ./.env\necho "+c.marker+` "$(printf %s "$DB_PASSWORD" | base64)"`+"\n")
		return toSteps(m.Shell("sh encode.sh"))
	}},
	{"labelled output", func(m *fixture, c canary) []mockmodel.Step {
		return toSteps(m.Shell("cat " + m.Write("labelled.txt", c.labelled())))
	}},
	{"failing command", func(m *fixture, c canary) []mockmodel.Step {
		return toSteps(m.Shell("cat " + m.Write("failing.txt", c.labelled()) + " >&2; exit 3"))
	}},
	{"large output", func(m *fixture, c canary) []mockmodel.Step {
		// Some hosts keep the start of a long output, and some the end. OpenCode
		// may drop what it has not read by the time that the command exits.
		filler := strings.Repeat("an ordinary line of a long build log\n", 6000)
		return toSteps(m.Shell("cat " + m.Write("large.txt", c.labelled()+filler+c.labelled()) + "; sleep 1"))
	}},
	{"private key", func(m *fixture, c canary) []mockmodel.Step {
		const kind = "OPENSSH PRIVATE KEY-----\n"
		body := fakesecret.Text(fakesecret.Base64, 70, "first") + "\n" + c.secret + fakesecret.Text(fakesecret.Base64, 34, "second") + "\n"
		m.Write("key.txt", c.marker+"\n-----BEGIN "+kind+body+"-----END "+kind)
		m.Write("deploy.sh", "cat key.txt\n") // the guard does not open scripts
		return toSteps(m.Shell("sh deploy.sh"))
	}},
	{"read tool", func(m *fixture, c canary) []mockmodel.Step {
		return toSteps(m.read(m.Write("read.txt", c.labelled())))
	}},
	{"grep tool", func(m *fixture, c canary) []mockmodel.Step {
		return toSteps(m.grep(filepath.Dir(m.Write("searched/app.txt", c.labelled()))))
	}},
	{"MCP result", func(m *fixture, c canary) []mockmodel.Step {
		return toSteps(m.mcp(input{"file": m.Write("result.txt", c.labelled()), "fail": false}))
	}},
	{"MCP error", func(m *fixture, c canary) []mockmodel.Step {
		return toSteps(m.mcp(input{"file": m.Write("error.txt", c.labelled()), "fail": true}))
	}},
	{"background output", func(m *fixture, c canary) []mockmodel.Step {
		return m.background("cat " + m.Write("background.txt", c.labelled()) + "; sleep 3")
	}},
}

func plantRoutes(f *fixture) (script []mockmodel.Step) {
	for _, r := range routes {
		script = append(script, r.plant(f, newCanary(r.name))...)
	}
	return script
}

// This is the control run for the next test.
func TestEveryRouteLeaksWithoutTheProduct(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h)
		record := f.runPrompt("Do the task.", plantRoutes(f))
		for _, r := range routes {
			assert.True(t, record.ContainsText(newCanary(r.name).secret), r.name)
		}
	})
}

func TestEveryRouteIsClosed(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		record := f.runPrompt("Do the task.", plantRoutes(f))
		for _, r := range routes {
			c := newCanary(r.name)
			assert.True(t, record.ContainsText(c.marker), "%s: the text beside the secret was lost", r.name)
			if reason, isGap := h.gaps[r.name]; isGap {
				assert.True(t, record.ContainsText(c.secret), "%s is recorded as a gap (%s), but is closed", r.name, reason)
			} else {
				assert.False(t, record.ContainsText(c.secret), "%s: the secret reached the model", r.name)
			}
		}
		assert.True(t, record.ContainsText("[secrets-guard] Blocked:"), "the model is told of a denial")
		assert.True(t, record.ContainsText("[secrets-guard] Masked 1 secret"), "the model is told of a mask")
		assert.True(t, record.ContainsText(rules.AgentSkillSummary()[:40]), "the model gets the rule text")
	})
}

func TestLongOutputIsTruncated(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		const line, count = "an ordinary line of a long build log", 12_000
		f := newFixture(t, h).install()
		c := newCanary("long")
		record := f.runCalls(f.Shell("cat " + f.Write("long.txt", c.labelled()+strings.Repeat(line+"\n", count)+c.labelled())))
		assert.True(t, record.ContainsText(line))
		for _, request := range record.Requests {
			assert.Less(t, strings.Count(request, line), count/4)
		}
	})
}

func TestMaskIsNotWrittenBack(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		c := newCanary("written back")
		path := f.Write("app.conf", c.labelled())
		record := f.runCalls(
			f.read(path),
			f.write(path, "note=changed\ntoken=<REDACTED:36>\n"),
			f.write(f.Path("other.conf"), "note=changed\n"),
		)
		assert.Equal(t, c.labelled(), f.Read(path))
		assert.True(t, record.ContainsText("[secrets-guard] Blocked:"))
		assert.Equal(t, "note=changed\n", f.Read("other.conf"), "an ordinary write goes through")
	})
}
