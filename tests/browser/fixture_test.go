//go:build browser

// Package browser tests the built secretsctl ui in headless Chromium.
package browser

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var testValue = fakesecret.Text(fakesecret.Alnum, 32, "value")

// A browserFixture is a headless browser and a running secretsctl ui.
type browserFixture struct {
	*testenv.Env
	t            *testing.T
	ctx          context.Context
	serverStdin  io.Writer
	serverStdout *bufio.Scanner
}

func newBrowser(t *testing.T) *browserFixture {
	b := &browserFixture{Env: testenv.New(t), t: t}
	// This PATH hides the agents that are installed on the host.
	b.Setenv("PATH", strings.Join([]string{testenv.BinDir(t), b.Path("~/bin")}, string(os.PathListSeparator)))
	b.startServer()
	b.startBrowser()
	return b
}

func (b *browserFixture) startServer() {
	server := b.Command("secretsctl", "ui")
	stdout, err := server.StdoutPipe()
	require.NoError(b.t, err)
	b.serverStdin, err = server.StdinPipe()
	require.NoError(b.t, err)
	require.NoError(b.t, server.Start())
	b.serverStdout = bufio.NewScanner(stdout)
}

func (b *browserFixture) startBrowser() {
	chromium, err := exec.LookPath("chromium")
	require.NoError(b.t, err, "tests/browser/run installs it")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.NoInheritEnv, chromedp.Env("HOME="+testenv.TempDir(b.t), "PATH=/usr/bin:/bin"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root otherwise
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	ctx, cancelTimeout := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	b.ctx, _ = chromedp.NewContext(ctx)
	b.t.Cleanup(func() {
		_ = chromedp.Cancel(b.ctx) // waits for Chromium to finish writing its profile
		stopBrowser()
		cancelTimeout()
	})
}

// readLoginLink returns the next URL that the server prints.
func (b *browserFixture) readLoginLink() string {
	for b.serverStdout.Scan() {
		if line := strings.TrimSpace(b.serverStdout.Text()); strings.HasPrefix(line, "http://") {
			return line
		}
	}
	require.FailNow(b.t, "secretsctl ui printed no link")
	return ""
}

func runAction[T any](b *browserFixture, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	require.NoError(b.t, err)
	return result
}

func evaluateScript[T any](b *browserFixture, expression string) T {
	b.t.Helper()
	return runAction(b, chromedp.Evaluate[T](expression))
}

// loadPage runs action, which must navigate, and returns the text of the new page.
func (b *browserFixture) loadPage(action chromedp.Action[chromedp.Void]) string {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, action)
	require.NoError(b.t, err)
	require.NotContains(b.t, evaluateScript[string](b, "document.documentElement.outerHTML"), testValue[:8])
	return evaluateScript[string](b, "document.body.innerText")
}

func (b *browserFixture) navigate(targetURL string) string {
	b.t.Helper()
	return b.loadPage(chromedp.Navigate(targetURL))
}

// navigateBack returns the text of the previous page once it contains selector. It polls, because a page
// from the back/forward cache produces no response.
func (b *browserFixture) navigateBack(selector string) (text string) {
	b.t.Helper()
	runAction(b, chromedp.Evaluate[chromedp.Void]("window.left = true; history.back()"))
	require.Eventually(b.t, func() bool {
		text, _ = chromedp.Run(b.ctx, chromedp.Evaluate[string]("!window.left && document.querySelector('"+selector+"') ? document.body.innerText : ''"))
		return text != ""
	}, 30*time.Second, 50*time.Millisecond)
	return text
}

// clickButton clicks the button or link with label, and returns the text of the new page.
func (b *browserFixture) clickButton(label string) string {
	b.t.Helper()
	return b.loadPage(chromedp.Click(`//*[self::a or self::button][.="` + label + `" or @aria-label="` + label + `"]`))
}

func (b *browserFixture) fillField(id, text string) {
	b.t.Helper()
	runAction(b, chromedp.SendKeys(chromedp.ID(id), text))
}

func (b *browserFixture) uploadDotenv(content string) string {
	b.t.Helper()
	runAction(b, chromedp.SetUploadFiles(chromedp.ID("file"), []string{b.Write(".env", content)}))
	return b.clickButton("Continue")
}

// writeProgram adds a script that prints line to PATH.
func (b *browserFixture) writeProgram(name, line string) {
	require.NoError(b.t, os.Chmod(b.Write("~/bin/"+name, "#!/bin/sh\necho '"+line+"'\n"), 0o755))
}
