//go:build system

package tests

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

func TestSystemDotenvMatchesLibraryOracles(t *testing.T) {
	const nodeScript = "JSON.stringify(JSON.parse(fs.readFileSync(0)).map(text => parse(text).KEY ?? ''))"
	for name, command := range map[string][]string{
		"util.parseEnv": {"node", "-p", "const parse = util.parseEnv;" + nodeScript},
		"dotenv":        {"node", "-p", "const { parse } = require('dotenv');" + nodeScript},
		"python-dotenv": {"/usr/bin/python3", "-c", "import dotenv, io, json, sys\n" +
			"print(json.dumps([dotenv.dotenv_values(stream=io.StringIO(text)).get('KEY') or '' for text in json.load(sys.stdin)]))"},
	} {
		t.Run(name, func(t *testing.T) {
			program, err := exec.LookPath(command[0])
			require.NoError(t, err)
			env := testenv.New(t)
			env.Setenv("NODE_PATH", os.Getenv("NODE_PATH")) // tests/system installs dotenv there
			load := func(texts []string) (values []string) {
				input, err := json.Marshal(texts)
				require.NoError(t, err)
				result := env.Run(string(input), program, command[1:]...)
				require.NoError(t, json.Unmarshal([]byte(result.Stdout), &values), result.Stderr)
				return values
			}
			checkReadings(t, load)
			checkQuote(t, load)
		})
	}
}
