package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"secrets-guard/internal/testenv"
)

func BenchmarkLongScript(b *testing.B) {
	var script strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&script, "name=part%d\nif [ -f \"src/$name.c\" ]; then\n  grep -n TODO \"src/$name.c\" | sort | head -3 > out/%d.txt\n", i, i)
		fmt.Fprintf(&script, "  git log --oneline -- lib/%d.go && cat docs/%d.md\nfi\n", i, i)
	}
	env := testenv.New(b)
	for b.Loop() {
		evaluate(env, shellCall(script.String()))
	}
}
