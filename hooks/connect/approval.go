package connect

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"unicode"

	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/hooks/connect/internal/tomledit"
)

// approved reports whether the user has approved each of our hooks in Codex.
// It is nil where there is nothing to approve. We only ever read approvals:
// giving one is up to the user.
func (t target) approved(files *draft.Set) *bool {
	if t.approvals == "" {
		return nil
	}
	hooks, err := files.Open(t.hooks.path)
	if err != nil {
		return nil
	}
	var states object
	if config, err := files.Open(t.approvals); err == nil {
		if doc, err := tomledit.Parse(config.Text); err == nil {
			states = as[object](doc.Get("hooks", "state"))
		}
	}
	dir, name := filepath.Split(t.hooks.path)
	resolved, _ := filepath.EvalSymlinks(dir) // Codex resolves a folder that CODEX_HOME names
	var approved *bool
	for _, h := range t.hooks.handlersIn(hooks.Text) {
		if !t.isOurs(h.command) {
			continue
		}
		trusted := func(dir string) bool {
			state := as[object](states[approvalKey(filepath.Join(dir, name), h)])
			return state["trusted_hash"] == approvalHash(h) && state["enabled"] != false
		}
		if approved = new(trusted(dir) || trusted(resolved)); !*approved {
			break
		}
	}
	return approved
}

// approvalKey names a handler by its file, its event, its group's place and its own.
func approvalKey(path string, h handler) string {
	return fmt.Sprintf("%s:%s:%s:%s", path, snakeCase(h.event), h.path[2], h.path[len(h.path)-1])
}

// approvalHash is Codex's: over compact JSON with sorted keys and the defaults filled in.
func approvalHash(h handler) string {
	fields := object{"async": false, "timeout": 600}
	maps.Copy(fields, h.fields)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object{"event_name": snakeCase(h.event), "hooks": []object{fields}}); err != nil {
		return ""
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
