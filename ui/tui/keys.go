package tui

import (
	"fmt"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/umeval/umeval/ui/widget"
)

func (f *frame) press(msg tea.KeyMsg) {
	f.notice = ""
	typist, _ := f.tab().focused().(widget.Typist)
	switch {
	case msg.Type == tea.KeyCtrlC && f.dialog != nil && f.dialog.Title() == unsavedTitle:
		f.later(tea.Quit)
	case msg.Type == tea.KeyCtrlC:
		f.quit()
	case msg.Type == tea.KeyCtrlZ:
		f.later(tea.Suspend)
	case f.dialog != nil:
		if done, then := f.dialog.Type(msg); done {
			if f.dialog = nil; then != nil {
				then()
			}
		}
	case typist != nil && typist.Typing():
		typist.Type(msg)
	case !msg.Paste:
		widget.Dispatch(f.actions(), msg)
	}
}

// actions returns the keys that apply now, the most particular first.
func (f *frame) actions() []widget.Action {
	t := f.tab()
	own := t.focused().Actions()
	if typist, ok := t.focused().(widget.Typist); ok && typist.Typing() {
		return own
	}
	if _, plays := t.screen().(animator); plays && t.onForm { // it can be paused from the form
		own = append(own, t.screen().Actions()[0])
	}
	var stop []widget.Action
	if len(f.errands.current) > 0 {
		stop = []widget.Action{widget.On("esc", "stop", f.errands.stop)}
	} else if running, elapsed := t.runner.Running(); running && elapsed > 2*widget.Frame {
		stop = []widget.Action{widget.On("esc", "stop", t.runner.Stop)}
	}
	return slices.Concat(stop, own, t.ownActions(), f.commonActions())
}

func (f *frame) commonActions() []widget.Action {
	t, p := f.tab(), f.panes[f.at]
	turn := func(at *int, by, n int) func() { return func() { *at = (*at + by + n) % n } }
	actions := []widget.Action{
		widget.On("tab", "settings or results", func() { t.onForm = !t.onForm }, "tab", "shift+tab").Minor(),
		widget.On("v", "next view", func() { t.turn(1) }).Minor(),
		widget.On("V", "previous view", func() { t.turn(-1) }).Minor(),
		widget.On("[ ]", "job", turn(&p.at, -1, len(p.tabs)), "["), widget.Also(turn(&p.at, 1, len(p.tabs)), "]"),
		widget.On("o", "open", f.askOpen),
		widget.On("e", "export", f.askExport),
		widget.On("c", "show the command line", f.showCommand).Minor(),
		widget.On("ctrl+r", "run again, rereading changed files", func() { t.due = true }).Minor(),
		widget.On("ctrl+s", "save the study", func() { f.save(func() {}) }).Minor(),
		widget.On(fmt.Sprintf("1-%d", len(f.panes)), "pane", func() { f.at = 0 }, "1").Minor(),
		widget.On("?", "help", f.showHelp).Minor(),
		widget.On("q", "quit", f.quit).Minor(),
		widget.Also(func() { t.onForm = false }, "esc"),
	}
	actions[3].IsMinor = len(p.tabs) == 1
	for i := range f.panes {
		actions = append(actions, widget.Also(func() { f.at = i }, strconv.Itoa(i+1)))
	}
	return actions
}

func (f *frame) showHelp() {
	t := f.tab()
	groups := []struct {
		name    string
		actions []widget.Action
	}{
		{"Results", append(t.screen().Actions(), t.ownActions()...)},
		{"Settings", t.form.Actions()},
		{"Everywhere", append(f.commonActions(), widget.On("esc", "stop a run, or go back", nil))},
	}
	f.dialog = &widget.Reader{Heading: "Help", Lines: func(width int) []string {
		lines := widget.Paragraph(t.task.Spec.Summary+". "+t.about, width, widget.Normal)
		for _, group := range groups {
			var entries []string
			for _, a := range group.actions {
				if help := a.Help(); help.Key != "" {
					entries = append(entries, widget.Accent.Paint(widget.Fit(help.Key, 10))+help.Desc)
				}
			}
			if len(entries) > 0 {
				lines = slices.Concat(lines, []string{"", widget.Strong.Paint(group.name)}, entries)
			}
		}
		return lines
	}}
}

func (f *frame) showCommand() {
	command := f.tab().task.Command()
	f.dialog = &widget.Reader{Heading: "The command that gives this result", Lines: func(width int) []string {
		return widget.Paragraph(command, width, widget.Strong)
	}}
}

// fail shows an error that belongs to no run.
func (f *frame) fail(err error) {
	f.dialog = &widget.Reader{Heading: "Error", Lines: func(width int) []string {
		return widget.Paragraph(err.Error(), width, widget.Failure)
	}}
}
