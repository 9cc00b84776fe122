package jsontree

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheckpointsDoNotChangeOffsets(t *testing.T) {
	pieces := []string{"plain text ", "é", `\n`, `\\`, `\"`, `\u00e9`, `\ud83d\ude00`}
	random := rand.New(rand.NewPCG(1, 2))
	var builder strings.Builder
	for builder.Len() < 20*checkpointInterval {
		builder.WriteString(pieces[random.IntN(len(pieces))])
	}
	body := builder.String()
	decoded, checkpoints := unescape(body)
	require.Greater(t, len(checkpoints), 5)
	for range 50 {
		for _, convert := range []func(*offsetMapper, int, roundingMode) int{(*offsetMapper).toRaw, (*offsetMapper).toDecoded} {
			expected, actual := offsetMapper{body: body}, offsetMapper{body: body, checkpoints: checkpoints}
			for offset := 0; offset < len(decoded); offset += random.IntN(4 * checkpointInterval) {
				rounding := roundingMode(random.IntN(2))
				require.Equal(t, convert(&expected, offset, rounding), convert(&actual, offset, rounding))
			}
		}
	}
}
