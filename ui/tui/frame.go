package tui

import (
	"iter"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/widget"
)

// pane is a group of jobs that serve one purpose, each on a tab.
type pane struct {
	name string
	tabs []*tab
	at   int
}

// frame is the root model.
type frame struct {
	workspace *job.Workspace
	panes     []*pane
	at        int
	dialog    widget.Dialog
	errands   errands
	notice    string // shown in the footer until the next key
	unsaved   bool
	studyTime time.Time // of the study file, as opened or last saved
	written   []string  // the files saved or exported, printed on leaving

	width, height int
	plain         bool
	clicks        []click // what the latest view made clickable
	ticking       bool
	pending       []tea.Cmd
}

// click is a stretch of one row that does something.
type click struct {
	row, from, to int
	do            func()
}

type (
	tickMsg struct{}
	// doneMsg carries the end of background work back to the frame's goroutine.
	doneMsg func()
)

func newFrame(w *job.Workspace, plain bool) *frame {
	f := &frame{plain: plain}
	f.open(w)
	return f
}

// open builds the panes on a workspace.
func (f *frame) open(w *job.Workspace) {
	f.close()
	f.workspace, f.unsaved, f.studyTime, w.Live = w, false, modified(w.Path), true
	f.panes = []*pane{designPane(f), simulatePane(f), metricsPane(f), analyzePane(f), feedbackPane(f), networksPane(f)}
	for i, p := range slices.Backward(f.panes) { // a study opens on the first job that it sets up
		if at := slices.IndexFunc(p.tabs, func(t *tab) bool { return w.Has(t.task) }); at >= 0 {
			f.at, p.at = i, at
		}
	}
}

func (f *frame) close() {
	f.errands.stop()
	f.errands.alive.Wait()
	for t := range f.allTabs() {
		t.runner.Close()
	}
}

func (f *frame) allTabs() iter.Seq[*tab] {
	var tabs []*tab
	for _, p := range f.panes {
		tabs = append(tabs, p.tabs...)
	}
	return slices.Values(tabs)
}

func (f *frame) tab() *tab {
	p := f.panes[f.at]
	return p.tabs[p.at]
}

// show brings the tab of a job to the front, and returns it.
func (f *frame) show(name string) *tab {
	for i, p := range f.panes {
		if at := slices.IndexFunc(p.tabs, func(t *tab) bool { return t.task.Spec.Name == name }); at >= 0 {
			f.at, p.at = i, at
		}
	}
	return f.tab()
}

// later queues a command for Update to return.
func (f *frame) later(cmd tea.Cmd) { f.pending = append(f.pending, cmd) }

// Init implements tea.Model.
func (f *frame) Init() tea.Cmd { return f.settle() }

// Update implements tea.Model.
func (f *frame) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		f.width, f.height = msg.Width, msg.Height
	case tea.KeyMsg:
		if msg.Type != tea.KeyRunes || msg.Paste {
			f.press(msg)
			break
		}
		for _, r := range msg.Runes { // fast typing arrives as one message
			f.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt})
		}
	case tea.MouseMsg:
		f.point(msg)
	case widget.RunMsg:
		f.deliver(msg)
	case doneMsg:
		msg()
	case tickMsg:
		f.ticking = false
		if a, ok := f.tab().screen().(animator); ok && a.Playing() {
			a.Tick()
		}
	}
	return f, f.settle()
}

// settle starts what the tab on show needs, and returns the queued commands.
// With nothing running or playing there are none, so an idle program sleeps.
func (f *frame) settle() tea.Cmd {
	t := f.tab()
	if t.due {
		t.due = false
		f.later(t.runner.Start(f.workspace.Prepare(t.task)))
	}
	if a, ok := t.screen().(animator); ok && a.Playing() && !f.ticking {
		f.ticking = true
		f.later(tea.Tick(widget.Frame, func(time.Time) tea.Msg { return tickMsg{} }))
	}
	cmds := f.pending
	f.pending = nil
	return tea.Batch(cmds...)
}

func (f *frame) deliver(msg widget.RunMsg) {
	updated, next := msg.Deliver()
	f.later(next)
	for t := range f.allTabs() {
		if &t.runner == updated {
			t.refresh()
		}
		if running, _ := t.runner.Running(); t.opening && !t.due && !running {
			t.opening = false
			t.pointAtRemedy()
		}
	}
}

func (f *frame) point(msg tea.MouseMsg) {
	switch {
	case msg.Button == tea.MouseButtonWheelUp:
		f.press(tea.KeyMsg{Type: tea.KeyUp})
	case msg.Button == tea.MouseButtonWheelDown:
		f.press(tea.KeyMsg{Type: tea.KeyDown})
	case msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress && f.dialog == nil:
		if i := slices.IndexFunc(f.clicks, func(c click) bool { return c.row == msg.Y && c.from <= msg.X && msg.X < c.to }); i >= 0 {
			f.clicks[i].do()
		}
	}
}
