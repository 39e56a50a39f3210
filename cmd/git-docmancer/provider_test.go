package main

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"git-docmancer/cmd/internal/provider/providertest"
)

type (
	modelKey  struct{}
	mockModel struct{ *providertest.Server }
)

// provide SERVICE [FLAG…] starts the script's mock model, if it has none, and sets it as the preset "mock".
func provide(ts *testscript.TestScript, _ bool, args []string) {
	model := ts.Value(modelKey{}).(*mockModel)
	if model.Server == nil {
		model.Server = providertest.New()
		ts.Defer(model.Close)
	}
	ts.Setenv("URL", model.URL+"/v1")
	ts.Check(ts.Exec("git", append([]string{"docmancer", "providers", "set", "mock", "--model", "small", "--base-url", model.URL + "/v1", "--service"}, args...)...))
}

// reply REPLY… sets what the mock model says next.
func reply(ts *testscript.TestScript, _ bool, args []string) {
	ts.Value(modelKey{}).(*mockModel).Reply(args...)
}

// sent prints the requests since the last reply command, as a JSON array.
func sent(ts *testscript.TestScript, _ bool, _ []string) {
	fmt.Fprintf(ts.Stdout(), "[%s]\n", strings.Join(ts.Value(modelKey{}).(*mockModel).Requests(), ","))
}
