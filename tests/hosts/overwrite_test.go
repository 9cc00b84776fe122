//go:build hosts && linux

package hosts

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Gemini CLI and OpenCode have their own rules for a file named .env, so the file tools get another dotenv name.
const (
	writtenFile    = ".dev.vars"
	redirectedFile = "api/.env"
	copiedFile     = "web/.env"
)

var overwrittenFiles = []string{writtenFile, redirectedFile, copiedFile}

func formatPopulatedDotenv(file string) string {
	return "API_KEY=" + newCanary(file).secret + "\nPORT=80\n"
}

// setUpOverwrites populates overwrittenFiles, and returns the calls that replace them.
func setUpOverwrites(f *fixture) []call {
	f.Write(".env.example", "API_KEY=\nPORT=80\n")
	for _, file := range overwrittenFiles {
		f.Write(file, formatPopulatedDotenv(file))
	}
	return []call{
		f.read(f.Path(writtenFile)),
		f.write(f.Path(writtenFile), "PORT=81\n"),
		f.Shell("echo PORT=81 > " + redirectedFile),
		f.Shell("cp .env.example " + copiedFile),
	}
}

// This is the control run for the next test.
func TestOverwriteLosesSecretsWithoutTheProduct(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h)
		f.runCalls(setUpOverwrites(f)...)
		for _, file := range overwrittenFiles {
			if file == writtenFile && h.name == "copilot" { // its create tool refuses an existing path
				assert.Equal(t, formatPopulatedDotenv(file), f.Read(file))
			} else {
				assert.NotContains(t, f.Read(file), newCanary(file).secret, file)
			}
		}
	})
}

func TestOverwriteIsDeniedAndNarrowEditSucceeds(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		const advice = "secretsctl env set " + redirectedFile + " PORT=81"
		f := newFixture(t, h).install()
		record := f.runCalls(append(setUpOverwrites(f),
			f.Shell(advice),
			f.Shell("echo DEBUG=1 >> "+copiedFile+"; [ -f .env ] || cp .env.example .env"),
		)...)

		assert.True(t, record.ContainsText("(rule: secret-overwrite)"))
		assert.True(t, record.ContainsText("Instead, run: secretsctl env set "))
		assert.Equal(t, formatPopulatedDotenv(writtenFile), f.Read(writtenFile))
		assert.Equal(t, "API_KEY="+newCanary(redirectedFile).secret+"\nPORT=81\n", f.Read(redirectedFile))
		assert.Equal(t, formatPopulatedDotenv(copiedFile)+"DEBUG=1\n", f.Read(copiedFile))
		assert.Equal(t, f.Read(".env.example"), f.Read(".env"))
		for _, file := range overwrittenFiles {
			assert.False(t, record.ContainsText(newCanary(file).secret), file)
		}
	})
}
