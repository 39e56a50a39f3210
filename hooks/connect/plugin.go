package connect

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
)

// OpenCode has plugins in place of hooks. Each part is a file of its own, so
// that it can be installed alone.
var (
	//go:embed opencode/hook.js
	pluginBase string
	//go:embed opencode/recall.js
	recallPlugin string
	//go:embed opencode/capture.js
	capturePlugin string
)

func (t target) pluginEntry(part Part) entry {
	name, body := "docmancer-recall.js", recallPlugin
	if part == Capture {
		name, body = "docmancer-capture.js", capturePlugin
	}
	binary, _ := json.Marshal(t.binary) //nolint:errchkjson // a string
	return wholeFile(filepath.Join(t.plugins, name),
		fmt.Sprintf("// %s, which replaces any edits.\nconst binary = %s;\nconst timeout = %d;\n\n%s\n%s", signature, binary, 1000*seconds, pluginBase, body))
}
