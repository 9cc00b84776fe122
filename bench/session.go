package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"secrets-guard/internal/fakesecret"
)

func generateLearnedValue(index int) string {
	return fakesecret.Expand("{{alnum:32}}", "learned"+strconv.Itoa(index))
}

// learnedValue is a secret that [learnValues] adds to the session, with no label.
func learnedValue() inputFunc { return literal(generateLearnedValue(0)) }

// learnValues returns a function that passes count labelled secrets through the result hook, in the session of every event.
func learnValues(count int) func(fixture) error {
	return func(s fixture) error {
		var text []byte
		for i := range count {
			text = append(text, "api_key="+generateLearnedValue(i)+"\n"...)
		}
		event, err := bashResult(literal(string(text)))()
		s.stdin = filepath.Join(s.home, "labelled")
		if err := errors.Join(err, os.WriteFile(s.stdin, event, 0o644)); err != nil {
			return err
		}
		_, err = s.run([]string{"secrets-redact"}, nil)
		return err
	}
}
