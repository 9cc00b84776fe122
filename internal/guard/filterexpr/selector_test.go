package filterexpr

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnalyzeSelector(t *testing.T) {
	for expression, expected := range map[string]bool{
		`{{json .}}`:           true,
		`Config`:               true,
		`{{json .Config.Env}}`: true,
		`{.Config.Env[*]}`:     true,
		`[].Config.Env`:        true,
		`{{range $k, $v := .Config}}{{$v}}{{end}}`:                        true,
		`{{range $k, $v := .Config}}{{ . }}{{end}}`:                       true,
		`{{range .Config.Env}}{{index (split . "=") 0}}{{.}}{{end}}`:      true,
		`{{range .Config.Env}}{{println (index (split . "=") 0)}}{{end}}`: false,
		`{{range $k, $v := .Config}}{{$k}}{{end}}`:                        false,
		`{{.State.Status}}`:  false,
		`Config.Image`:       false,
		`length(Config.Env)`: false,
		`Config | keys(@)`:   false,
	} {
		t.Run(expression, func(t *testing.T) {
			containsSecret := slices.ContainsFunc(AnalyzeSelector(expression), func(output Output) bool { return output.ContainsSecret("Config.Env") })
			assert.Equal(t, expected, containsSecret)
		})
	}
}
