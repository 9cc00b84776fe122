package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDetectFormat(t *testing.T) {
	for _, c := range []struct {
		file                         string
		expectedRule, expectedSource FileFormat
	}{
		{"~/.aws/credentials", INIFormat, INIFormat},
		{"~/.kube/config", YAMLFormat, YAMLFormat},
		{"~/.npmrc", NpmrcFormat, NpmrcFormat},
		{"/app/.env.json", JSONFormat, JSONFormat},
		{"~/.gradle/gradle.properties", PropertiesFormat, PropertiesFormat},
		{"/etc/kubernetes/admin.conf", YAMLFormat, INIFormat},
		{"~/.config/gcloud/credentials.db", BinaryFormat, DotenvFormat},
	} {
		t.Run(c.file, func(t *testing.T) {
			rule := MatchPath(c.file)
			require.NotNil(t, rule)
			assert.Equal(t, c.expectedRule, rule.DetectFormat(c.file))
			assert.Equal(t, c.expectedSource, DetectSourceFormat(c.file))
			assert.Equal(t, c.expectedRule != BinaryFormat, c.expectedRule.HasParser())
		})
	}
}
