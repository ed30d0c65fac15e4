// Umeval is a terminal workbench that answers: does this user model help, and whom?
package main

import (
	"os"

	"github.com/umeval/umeval/ui/cli"
	"github.com/umeval/umeval/ui/quietstart"
	"github.com/umeval/umeval/ui/tui"
)

func main() {
	quietstart.Restore()
	os.Exit(cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, tui.Start))
}
