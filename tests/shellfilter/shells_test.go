//go:build !hosts && linux

package shellfilter

var shells = []string{"bash", "sh"}
