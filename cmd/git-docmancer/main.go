// Command git-docmancer keeps what coding agents know in one Git repository, and answers from it.
package main

import (
	"os"

	"git-docmancer/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
