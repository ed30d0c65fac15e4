// Umeval is a terminal workbench that answers: does this user model help, and whom?
package main

import (
	"os"
	"runtime"

	"github.com/umeval/umeval/ui/cli"
	"github.com/umeval/umeval/ui/quietstart"
	"github.com/umeval/umeval/ui/tui"
)

func main() {
	quietstart.Restore()
	// Never touched, this takes no memory. It spares a short command the garbage
	// collections that Go would run at 4, 8, 16 and 32 MB.
	heapFloor := make([]byte, 24<<20)
	status := cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, tui.Start)
	runtime.KeepAlive(heapFloor)
	os.Exit(status)
}
