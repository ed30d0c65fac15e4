package tui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/widget"
)

// tab is one job in a pane: its form, its runner, and the screens that show its
// Page. A pane's file fills in the first group of fields; all are optional.
type tab struct {
	about   string                 // for the help: what this is, to someone who has not read the paper
	own     []screen               // shown before the Page's charts and tables; one of the same name replaces those
	actions func() []widget.Action // keys that work wherever the focus is
	edited  func(name string)      // adjusts other settings after one changes
	showing string                 // the name of the screen on show; at first, of the one to open on
	follows bool                   // its job reads the other jobs' settings
	onForm  bool                   // the form has the focus

	frame   *frame
	task    *job.Task
	form    widget.Form
	runner  widget.Runner
	screens []screen
	behind  map[screen]bool // not yet shown the latest Outcome, which can wait until they are looked at
	handed  string          // the command as handOn left it, which is nothing of the user's to lose
	opening bool            // the run is the first on a file just chosen
	due     bool            // the settings have changed since the last run began
}

func (f *frame) newTab(jobName string) *tab {
	t := &tab{frame: f, task: f.workspace.Task(jobName), due: true}
	t.form = widget.Form{Task: t.task, Changed: t.changed, Pick: t.pick}
	return t
}

// set changes a setting as the form would, which runs the job again.
func (t *tab) set(name string, values ...string) { t.form.Set(name, values...) }

// after returns the choice that follows the current one, for a key that turns through them.
func after[T comparable](choices []T, current T) T {
	return choices[(slices.Index(choices, current)+1)%len(choices)]
}

// value returns a setting as it stands.
func (t *tab) value(name string) string {
	field, _ := t.task.Setup().Field(name) // panes name their own jobs' fields
	return field.Text()
}

func (t *tab) changed(name string) {
	if t.edited != nil {
		t.edited(name)
	}
	t.frame.unsaved = true
	for other := range t.frame.allTabs() {
		other.due = other.due || other == t || other.follows
	}
}

func (t *tab) ownActions() []widget.Action {
	if t.actions == nil {
		return nil
	}
	return t.actions()
}

func (t *tab) focused() widget.View {
	if t.onForm {
		return &t.form
	}
	return t.screen()
}

func (t *tab) screenAt() int {
	return max(0, slices.IndexFunc(t.screens, func(s screen) bool { return s.Name() == t.showing }))
}

func (t *tab) screen() screen {
	if len(t.screens) == 0 {
		return &notesScreen{}
	}
	s := t.screens[t.screenAt()]
	if t.behind[s] {
		delete(t.behind, s)
		s.Show(t.runner.Outcome)
	}
	return s
}

func (t *tab) turn(by int) {
	if n := len(t.screens); n > 0 {
		t.showing = t.screens[(t.screenAt()+by+n)%n].Name()
	}
}

// refresh shows a new Outcome. Screens that stay keep their cursors and sorting.
func (t *tab) refresh() {
	outcome, previous := t.runner.Outcome, t.screens
	t.form.Resolved, t.screens = outcome.Page.Resolved, slices.DeleteFunc(slices.Clone(t.own), func(s screen) bool {
		c, ok := s.(conditional)
		return ok && !c.Applies(outcome.Result)
	})
	add := func(fresh screen) {
		named := func(s screen) bool { return s.Name() == fresh.Name() }
		if i := slices.IndexFunc(previous, named); i >= 0 {
			fresh = previous[i]
		}
		if !slices.ContainsFunc(t.screens, named) {
			t.screens = append(t.screens, fresh)
		}
	}
	for _, chart := range outcome.Page.Charts {
		add(&chartScreen{name: chart.Name})
	}
	for _, table := range outcome.Page.Tables {
		add(newTableScreen(table.Name, outcome.Page))
	}
	add(&notesScreen{})
	t.behind = map[screen]bool{}
	for _, s := range t.screens {
		if t.behind[s] = !slices.Contains(t.own, s); !t.behind[s] {
			s.Show(outcome)
		}
	}
}

// pointAtRemedy goes to the form after a failed run, and to the first setting that the error names.
func (t *tab) pointAtRemedy() {
	if t.runner.Err == nil {
		return
	}
	t.onForm = true
	for word := range strings.FieldsSeq(t.runner.Err.Error()) {
		if name, isFlag := strings.CutPrefix(strings.TrimRight(word, ",;."), "--"); isFlag {
			if field, err := t.task.Setup().Field(name); err == nil && !field.Hidden {
				t.form.Select(name)
				return
			}
		}
	}
}

// automatic is the entry of a list that leaves a setting empty.
const automatic = "(none, or automatic)"

// pick opens the list from which a field takes its value.
func (t *tab) pick(field job.Field) {
	switch field.Kind {
	case job.ChoiceKind:
		choices := slices.Clone(field.Choices)
		if i := slices.Index(choices, ""); i >= 0 {
			choices[i] = automatic
		}
		t.pickFrom(field, choices)
	case job.ColumnKind:
		run := t.frame.workspace.Prepare(t.task)
		t.frame.background("reading the columns", func(ctx context.Context) (func(), error) {
			columns, err := run.Columns(ctx, field.Of)
			if !field.IsList() {
				columns = append(columns, automatic)
			}
			return func() { t.pickFrom(field, columns) }, err
		})
	default:
		t.pickPath(field)
	}
}

func (t *tab) pickFrom(field job.Field, items []string) {
	if field.IsList() {
		t.frame.dialog = widget.NewMultiPicker(field.Name, items, field.Values(), func(chosen []string) { t.set(field.Name, chosen...) })
		return
	}
	t.frame.dialog = widget.NewPicker(field.Name, items, field.Text(), func(item string) {
		t.set(field.Name, strings.TrimPrefix(item, automatic))
	})
}

// pickPath starts in the folder of the user's last file. A list of files gains the one chosen.
func (t *tab) pickPath(field job.Field) {
	dir := filepath.Dir(t.frame.workspace.Path)
	if setup := t.task.Setup(); !setup.IsExample && len(setup.Paths()) > 0 {
		dir = filepath.Dir(setup.Paths()[0])
	}
	t.frame.dialog = widget.NewFilePicker("Open "+field.Name, dir, field.Kind == job.FolderKind, func(path string) {
		paths, _ := t.task.Given(field.Name)
		if !field.IsList() {
			paths = nil
		}
		t.form.Select(field.Name)
		t.opening = true
		t.set(field.Name, append(slices.Clone(paths), path)...)
	})
}
