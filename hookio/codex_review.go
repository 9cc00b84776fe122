package hookio

import (
	"bufio"
	"bytes"
	"os"

	"github.com/tidwall/gjson"
)

// mayReviewWithModel reports whether Codex could send the call in payload to its automatic reviewer,
// a model that receives the rewritten input. Only the transcript names the reviewer of the current turn.
func mayReviewWithModel(payload gjson.Result) bool {
	file, err := os.Open(payload.Get("transcript_path").Str)
	if err != nil { // an ephemeral session
		return payload.Get("permission_mode").Str != "bypassPermissions"
	}
	defer file.Close()
	reviewer := ""
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, MaxSize)
	for lines.Scan() {
		if !bytes.Contains(lines.Bytes(), []byte(`"approvals_reviewer"`)) {
			continue
		}
		if record := gjson.ParseBytes(lines.Bytes()); record.Get("type").Str == "turn_context" {
			reviewer = record.Get("payload.approvals_reviewer").Str
		}
	}
	return reviewer != "user" || lines.Err() != nil
}
