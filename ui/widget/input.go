package widget

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/umeval/umeval/ui/view"
)

// input is a one-line text field.
type input struct{ model textinput.Model }

func newInput(text string) *input {
	m := textinput.New()
	m.Cursor.SetMode(cursor.CursorStatic) // blinking would wake an idle program
	m.KeyMap.Paste.SetEnabled(false)      // it would start a clipboard program; the terminal's own paste works
	m.Focus()
	m.SetValue(text)
	return &input{m}
}

func (in *input) update(msg tea.KeyMsg) { in.model, _ = in.model.Update(msg) }

func (in *input) text() string { return in.model.Value() }

// render shows the cursor as a character, since reverse video is lost without colour.
func (in *input) render(width int) string {
	runes, at := []rune(view.Plain(in.text())), in.model.Position()
	before := string(runes[:at])
	if excess := ansi.StringWidth(before) - (width - 1); excess > 0 {
		before = ansi.TruncateLeft(before, excess+1, "…")
	}
	return Fit(before+Accent.Paint("▏")+string(runes[at:]), width)
}
