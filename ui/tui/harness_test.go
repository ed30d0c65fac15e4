package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/umeval/umeval/model/reference"
	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/jobs"
)

// session drives the frame as Bubble Tea would, but on one goroutine: after each
// key it waits for the work that the key began. Animations move only by tick.
type session struct {
	*testing.T
	frame *frame
	quit  bool
}

// start opens the built-in examples at 80x24, and presses some keys.
func start(t *testing.T, keys ...string) *session {
	t.Helper()
	s := &session{T: t, frame: newFrame(job.NewWorkspace(jobs.All()), false)}
	s.frame.ticking = true // as if a tick were on its way, so that none is asked for
	t.Cleanup(s.frame.close)
	s.run(s.frame.Init())
	return s.resize(80, 24).press(keys...)
}

func (s *session) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			s.run(cmd)
		}
	case tea.QuitMsg:
		s.quit = true
	default:
		s.send(msg)
	}
}

func (s *session) send(msg tea.Msg) *session {
	_, cmd := s.frame.Update(msg)
	s.run(cmd)
	s.frame.View()
	return s
}

func (s *session) resize(width, height int) *session {
	return s.send(tea.WindowSizeMsg{Width: width, Height: height})
}

// press sends keys by name ("enter", "ctrl+s", " "). Anything else is typed.
func (s *session) press(keys ...string) *session {
	for _, name := range keys {
		msg := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
		for key := tea.KeyType(-100); key <= tea.KeyBackspace; key++ {
			if key != tea.KeyRunes && key.String() == name {
				msg.Type = key
			}
		}
		s.send(msg)
	}
	return s
}

// on goes to a job's tab.
func (s *session) on(jobName string) *session {
	s.frame.show(jobName)
	return s.send(doneMsg(func() {}))
}

// set types a value into the form, and returns the focus to where it was.
func (s *session) set(field, value string) *session {
	t := s.frame.tab()
	wasOnForm := t.onForm
	t.onForm = true
	t.form.Select(field)
	s.press("=", "ctrl+u", value, "enter")
	t.onForm = wasOnForm
	return s
}

// turnTo presses v until a screen is on show.
func (s *session) turnTo(name string) *session {
	s.Helper()
	for range s.frame.tab().screens {
		if s.frame.tab().screen().Name() == name {
			return s
		}
		s.press("v")
	}
	s.Fatalf("there is no screen %q in:\n%s", name, s.text())
	return s
}

// tick moves an animation on by some frames.
func (s *session) tick(frames int) *session {
	for range frames {
		if a, ok := s.frame.tab().screen().(animator); ok && a.Playing() {
			a.Tick()
		}
	}
	return s
}

func (s *session) text() string { return ansi.Strip(s.frame.View()) }

// lastColumn returns the text of the rightmost box on each line, without the form beside it.
func (s *session) lastColumn() string {
	var column string
	for line := range strings.Lines(s.text()) {
		if cells := strings.FieldsFunc(line, func(r rune) bool { return r == '│' || r == '┃' || r == '\n' }); len(cells) > 0 {
			column += " " + cells[len(cells)-1]
		}
	}
	return column
}

// shows checks for texts on the screen, where a sentence may wrap inside its box.
func (s *session) shows(parts ...string) *session {
	s.Helper()
	unboxed := strings.Join(strings.Fields(strings.NewReplacer("│", " ", "┃", " ").Replace(s.text()+s.lastColumn())), " ")
	for _, part := range parts {
		if !strings.Contains(unboxed, part) {
			reference.Contains(s, s.text(), part)
		}
	}
	return s
}

func (s *session) hides(part string) *session {
	s.Helper()
	if strings.Contains(s.text(), part) {
		s.Errorf("%q should not be in:\n%s", part, s.text())
	}
	return s
}

// fitsEverySize checks that the screen on show stays within the terminal, from 0x0 up.
func (s *session) fitsEverySize() *session {
	s.Helper()
	for _, size := range [][2]int{{0, 0}, {1, 1}, {3, 2}, {59, 40}, {60, 16}, {61, 17}, {200, 16}, {60, 60}, {119, 30}, {120, 31}, {160, 45}, {200, 60}, {80, 24}} {
		lines := strings.Split(s.resize(size[0], size[1]).frame.View(), "\n")
		if len(lines) > max(size[1], 1) {
			s.Errorf("%d lines at %v", len(lines), size)
		}
		for _, line := range lines {
			if width := ansi.StringWidth(line); width > size[0] {
				s.Errorf("a line of width %d at %v: %q", width, size, line)
			}
		}
	}
	return s
}
