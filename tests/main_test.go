// Package tests runs the built commands end to end.
package tests

import (
	"testing"

	"secrets-guard/internal/testenv"
)

func TestMain(f *testing.M) { testenv.Main(f) }
