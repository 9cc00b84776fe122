//go:build hosts && linux

package shellfilter

// tests/hosts/run installs zsh.
var shells = []string{"bash", "sh", "zsh"}
