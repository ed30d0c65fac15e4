//go:build unix

package main

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/umeval/umeval/model/reference"
)

// onSilentTerminal runs umeval on a terminal that answers no query, and returns
// all that it printed. Once a cue has appeared, the keys are typed.
func onSilentTerminal(t *testing.T, cue, keys string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "umeval", args...) // TestMain puts it on the path
	command.Env = []string{"TERM=xterm-256color"}
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 24, Cols: 80})
	reference.Must(t, err)
	var printed strings.Builder
	for buffer := make([]byte, 4096); err == nil; {
		var n int
		n, err = terminal.Read(buffer)
		if printed.Write(buffer[:n]); keys != "" && strings.Contains(printed.String(), cue) {
			_, err = io.WriteString(terminal, keys)
			keys = ""
		}
	}
	reference.Must(t, command.Wait())
	reference.Must(t, terminal.Close())
	if strings.Contains(printed.String(), "\x1b]11;?") || strings.Contains(printed.String(), "\x1b[6n") {
		t.Errorf("umeval %v queried the terminal", args)
	}
	return printed.String()
}

func TestNothingWaitsForATerminalToAnswer(t *testing.T) {
	reference.Contains(t, onSilentTerminal(t, "", "", "power"), "You need")
	// It draws in colour, and gives back the main screen and the cursor.
	reference.Contains(t, onSilentTerminal(t, "You need", "q"), "\x1b[38;5;", "\x1b[?1049l", "\x1b[?25h")
}
