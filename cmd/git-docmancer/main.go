// Command git-docmancer keeps what coding agents know in one Git repository, and answers from it.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"git-docmancer/cmd/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollections(0)
	}
	os.Exit(cli.Main(os.Args[1:]))
}

// paceCollections lets a small heap grow to five times its size before it is collected, and
// a large one to twice. So most commands need no collection, and no big one takes more memory.
func paceCollections(live uint64) {
	const slack = 48 << 20 // bytes
	debug.SetGCPercent(int(min(max(100*slack/max(live, 1), 100), 400)))
	runtime.AddCleanup(new([64]byte), func(sample []metrics.Sample) { // after the next collection
		metrics.Read(sample)
		paceCollections(sample[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
