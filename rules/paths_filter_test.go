package rules

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNameFilterAcceptsEveryMatchingPath(t *testing.T) {
	filter := NewNameFilter()
	accepts := func(file string) bool {
		return filter.MatchesAnyName(path.Dir(file)) || filter.MayMatch(path.Base(path.Dir(file)), path.Base(file))
	}
	for _, p := range listPathPatterns() {
		for _, wildcard := range []string{"", "x", "long-name"} {
			for _, suffix := range []string{"", ".bak", "~", ".example"} {
				file := path.Join("/srv", strings.NewReplacer("*", wildcard, "?", "-").Replace(p.pattern)+suffix)
				assert.True(t, MatchPath(file) == nil || accepts(file), file)
			}
		}
	}
	for _, file := range []string{"/srv/main.go", "/srv/data.json", "/srv/config.json", "/srv/values.yaml"} {
		assert.False(t, accepts(file), file)
	}
}
