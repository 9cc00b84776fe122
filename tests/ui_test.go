//go:build unix

package tests

import (
	"net"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUIPrintsLinkOnEnterAndStopsOnCtrlC(t *testing.T) {
	output := newFixture(t).startAtTerminal("ui").answer("Ctrl+C to stop", enter).answer("/open/", ctrlC).waitForExit(0)
	links := regexp.MustCompile(`http://127\.0\.0\.1:\d+/open/\w{26}`).FindAllString(output, -1)
	require.Len(t, links, 2)
	assert.NotEqual(t, links[0], links[1])
}

func TestUIReportsPortInUse(t *testing.T) {
	f := newFixture(t)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer listener.Close()
	result := f.Run("", "secretsctl", "ui", "--port", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	assert.Equal(t, 1, result.Status)
	assert.Contains(t, result.Stderr, "try another --port")
}
