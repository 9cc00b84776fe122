package doctor

import "secrets-guard/internal/fakesecret"

// A canary is a synthetic secret and a non-secret marker, which shows whether the surrounding text was
// sent.
type canary struct{ secret, marker string }

// newCanary is deterministic, so that the result of a check depends only on the installation.
func newCanary(seed string) canary {
	return canary{fakesecret.Text(fakesecret.Alnum, 36, seed), "beside-" + fakesecret.Text(fakesecret.Digits, 9, seed)}
}

// formatSettings returns c as the lines of a settings file.
func (c canary) formatSettings() string { return "note=" + c.marker + "\ntoken=" + c.secret + "\n" }

// formatPrompt returns c as a prompt that contains a provider token.
func (c canary) formatPrompt() string { return c.marker + " log in with ghp_" + c.secret }
