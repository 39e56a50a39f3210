//go:build linux || darwin

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"git-docmancer/git/gittest"
)

// stage is the demo's home, with what the manual's examples take for granted.
const stage = `exec sh $SOURCE/../../docs/demo.sh demo
env HOME=$WORK/demo
cd $HOME/shop-api
exec git docmancer read --json 'The API listens on port 8080'
grab NOTE memory_id
exec git init -q --bare $WORK/remote.git
model $WORK/model 'deploy ship'
put docs/handbook.md '# Handbook' '## Parental leave' 'Twenty weeks.'
put spec/releases.md 'Releases are tagged.'
put $WORK/yes y y y
cp $SOURCE/../../docs/recall.jsonl docs
`

// mockModelStage has the preset that an example names lead to a mock.
const mockModelStage = `provide openai
exec git config --global docmancer.provider.ollama.url $URL
exec git docmancer write --path decisions/release.md 'We tag on Mondays.'
reply Hello. '{"action": "update", "note": "projects/shop-api/decisions/release.md", "text": "We tag on Fridays."}'
`

// TestTheManualsExamplesRun runs each line of each "sh" block at a terminal, page by page. A block
// that needs the source, a network, another machine or a person is marked "shell" instead.
func TestTheManualsExamplesRun(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html><h1>Guide</h1><p>Every release is tagged.</p>")
	}))
	t.Cleanup(site.Close)
	standIns := strings.NewReplacer(
		"3f9c0a7e", "$NOTE", "SESSION", "0199c0de", "FOLDER", "$WORK/model", "git@example.com:me/memory.git", "$WORK/remote.git",
		"https://docs.example.com", "--allow-private "+site.URL, "'", "''",
	)
	pages, _ := filepath.Glob("../../docs/*.md")
	dir := t.TempDir()
	for _, page := range append(pages, "../../README.md") {
		script := ""
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(gittest.Read(t, ".", page), -1) {
			for line := range strings.Lines(block[1]) {
				script += "ttyin -stdin $WORK/yes\nexec sh -c '" + standIns.Replace(strings.TrimSpace(line)) + "'\n"
			}
		}
		if strings.Contains(script, "providers set") {
			script = mockModelStage + script
		}
		if script != "" {
			gittest.Write(t, dir, filepath.Base(page)+".txtar", stage+script+"settle\n")
		}
	}
	runScripts(t, dir)
}
