package doctor

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/host"
)

func TestEveryHostHasProfile(t *testing.T) {
	for _, spec := range host.All {
		t.Run(spec.Name, func(t *testing.T) {
			p := lookupProfile(spec.Name)
			assert.NotNil(t, p.checkSettings)
			assert.NotEmpty(t, p.probes)
			for _, r := range p.testedReleases {
				assert.Equal(t, spec.Name, r.newRunner().Host)
				assert.NotEmpty(t, spec.UserDirectory.EnvVar, "a live run must relocate the user directory")
			}
		})
	}
}
