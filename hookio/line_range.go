package hookio

import (
	"github.com/tidwall/gjson"

	"secrets-guard/internal/toolcall"
)

// decodeLineRange returns the lines from first to last, which count from 1 and may be absent.
func decodeLineRange(first, last gjson.Result) toolcall.LineRange {
	if last.Int() < first.Int() {
		return toolcall.LineRange{First: int(first.Int())}
	}
	return toolcall.LineRange{First: int(first.Int()), Last: int(last.Int())}
}

// decodeOffsetAndLimit returns the lines that a read with the arguments offset, which counts from 1, and limit selects.
func decodeOffsetAndLimit(args gjson.Result) toolcall.LineRange {
	lines := toolcall.LineRange{First: int(args.Get("offset").Int())}
	if limit := int(args.Get("limit").Int()); limit > 0 {
		lines.Last = max(lines.First, 1) + limit - 1
	}
	return lines
}
