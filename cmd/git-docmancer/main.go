// Command git-docmancer keeps what coding agents know in one Git repository, and answers from it.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"git-docmancer/cmd/internal/cli"
)

func main() {
	// Most commands end before they have made 16 MB of garbage, and need no collection.
	// After the first one, the usual pace is back.
	runtime.AddCleanup(new([64]byte), func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(400))
	os.Exit(cli.Main(os.Args[1:]))
}
