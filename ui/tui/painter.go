package tui

import (
	"bytes"
	"io"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// painter puts each view on the terminal as soon as it is made. Bubble Tea paints
// only on a timer, which either delays keys or, set fast, uses 2% of a core while
// idle. So that timer is set slow, and given only a placeholder to paint.
type painter struct {
	tea.Model
	terminal io.Writer
	painted  []string // nil when the screen must be cleared
}

const placeholder = "\x00"

func (p *painter) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	switch msg.(type) {
	case tea.WindowSizeMsg, tea.ResumeMsg:
		p.painted = nil
	}
	p.Model, cmd = p.Model.Update(msg)
	return p, cmd
}

func (p *painter) View() string {
	lines := strings.Split(p.Model.View(), "\n")
	var changes strings.Builder
	if p.painted == nil {
		changes.WriteString(ansi.EraseEntireScreen)
	}
	for row, line := range lines {
		if row >= len(p.painted) || line != p.painted[row] {
			changes.WriteString(ansi.CursorPosition(1, row+1) + line) // every line is as wide as the screen
		}
	}
	if p.painted = lines; changes.Len() > 0 {
		_, _ = io.WriteString(p.terminal, changes.String()) // Bubble Tea notices a terminal that has gone
	}
	return placeholder
}

// modesOnly is the terminal as Bubble Tea sees it: it may set modes, but not paint.
type modesOnly struct{ *os.File }

func (t modesOnly) Write(sequence []byte) (int, error) {
	if bytes.Contains(sequence, []byte(placeholder)) {
		return len(sequence), nil
	}
	return t.File.Write(sequence)
}
