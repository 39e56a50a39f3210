//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"git-docmancer/git/gittest"
)

// What the files under testdata/promised say, programs rely on. They may gain lines, and lose none.

var update = flag.Bool("update", false, "write the files under testdata/promised anew")

func promised(t *testing.T, name, have string) {
	t.Helper()
	if name = "testdata/promised/" + name; *update {
		gittest.Write(t, ".", name, have)
	}
	want := strings.Split(gittest.Read(t, ".", name), "\n")
	for i, line := range strings.Split(have, "\n") {
		if i >= len(want) || line != want[i] {
			t.Fatalf("%s:%d would be %q; if nothing goes, run \"make generate\"", name, i+1, line)
		}
	}
}

func TestMCPToolsAreAsReleased(t *testing.T) {
	t.Parallel()
	transport := &mcp.CommandTransport{Command: command(t.Context(), t.TempDir(), "mcp", "--all-tools")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.MarshalIndent(list.Tools, "", "  ")
	promised(t, "mcp.json", string(data)+"\n")
}

// The file lists commands, which run in turn in the demo's home, and below each the fields that it prints.
func TestJSONIsAsReleased(t *testing.T) {
	t.Parallel()
	s := scratch{t, filepath.Join(gittest.TempDir(t), "home")}
	here, _ := os.Getwd()
	s.run("sh '" + here + "/../../docs/demo.sh' home")
	const helpers = `cd home/shop-api; field() { name=$1; shift; git docmancer "$@" --json | sed -n "s/.*\"$name\": \"\(.*\)\".*/\1/p" | sed 1q; }; `
	var have strings.Builder
	for line := range strings.Lines(gittest.Read(t, ".", "testdata/promised/json.txt")) {
		if words, isCommand := strings.CutPrefix(strings.TrimSpace(line), "$ "); isCommand {
			fields := map[string]bool{}
			shapeOf(gjson.Parse(s.run(helpers+"git docmancer "+words+" --json || test $? = 1")), "", fields)
			have.WriteString(line + strings.Join(slices.Sorted(maps.Keys(fields)), ""))
		} else if setup, isSetup := strings.CutPrefix(line, "# "); isSetup {
			s.run(helpers + setup)
			have.WriteString(line)
		}
	}
	if err := settle(s.home); err != nil {
		t.Fatal(err)
	}
	promised(t, "json.txt", have.String())
}

func shapeOf(value gjson.Result, path string, fields map[string]bool) {
	kind := strings.ToLower(value.Type.String())
	switch {
	case value.IsBool():
		kind = "boolean"
	case value.IsArray():
		kind = "array"
		for _, element := range value.Array() {
			shapeOf(element, path+"[]", fields)
		}
	case value.IsObject():
		kind = "object"
		for key, member := range value.Map() {
			shapeOf(member, path+"."+key, fields)
		}
	}
	if path != "" && !strings.HasSuffix(path, "]") {
		fields["  "+path+" "+kind+"\n"] = true
	}
}
