//go:build hosts && linux

package hosts

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor/mockmodel"
)

// BenchmarkToolCall times a shell call from the model's side, from asking for it to getting its
// result: hooks, shims and the agent's own work. go run ./bench --agents makes a table of it.
func BenchmarkToolCall(b *testing.B) {
	const line = "2026-03-14T09:26:53Z INFO http GET /api/v2/orders?page=2 status=200 bytes=4711\n"
	for _, h := range listHosts() {
		for _, output := range []struct {
			name string
			size int
		}{{"A few lines", 0}, {"4 KB", 4000}, {"40 KB", 40_000}, {"4 MB", 4_000_000}} {
			b.Run(h.name+"/"+output.name, func(b *testing.B) {
				c := newCanary("timed")
				const page = 40_000 // hosts keep about this much, from anywhere
				text := strings.Repeat(c.labelled()+strings.Repeat(line, min(output.size, page)/len(line)), max(1, output.size/page)) + c.labelled()
				without := newFixture(b, h).timeCalls(text, c.secret)
				with := newFixture(b, h).install().timeCalls(text, "REDACTED:")
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(medianMilliseconds(with), "ms-protected")
				b.ReportMetric(medianMilliseconds(without), "ms-unprotected")
			})
		}
	}
}

// timeCalls makes the agent print text several times, and returns the duration of each call. The model
// must receive expected.
func (f *fixture) timeCalls(text, expected string) (times []time.Duration) {
	const warmUp, timed = 2, 15
	var asked time.Time
	var script []mockmodel.Step
	for i := range warmUp + timed + 1 {
		show := f.Shell("cat " + f.Write(fmt.Sprintf("out-%d.txt", i), text)) // agents stop a model that repeats itself
		script = append(script, func(string) call {
			if i > warmUp {
				times = append(times, time.Since(asked))
			}
			asked = time.Now()
			return show
		})
	}
	require.True(f.t, f.runPrompt("Do the task.", script).ContainsText(expected))
	return times
}

func medianMilliseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
