package widget

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/view"
)

// Form edits a task's settings in place, a row for each field.
type Form struct {
	Task     *job.Task
	Resolved map[string]string // shown, dimmed, for settings left empty
	Changed  func(name string)
	Pick     func(job.Field) // opens a list for a choice, a column or a path

	current string // the selected field; by name, since rows come and go
	scroll  Cursor
	editor  *input
	problem string // why the last edit was refused
}

// Select moves to a field.
func (f *Form) Select(name string) { f.current = name }

// rows returns the fields on show and the position of the selected one.
func (f *Form) rows() ([]job.Field, int) {
	fields := slices.DeleteFunc(f.Task.Setup().Fields(), func(field job.Field) bool { return field.Hidden })
	return fields, max(0, slices.IndexFunc(fields, func(field job.Field) bool { return field.Name == f.current }))
}

// Actions implements View.
func (f *Form) Actions() []Action {
	if f.Typing() {
		return typingActions()
	}
	fields, at := f.rows()
	field := fields[at]
	move := func(by int) func() {
		return func() { f.current, f.problem = fields[Clamp(at+by, 0, len(fields)-1)].Name, "" }
	}
	adjust := func(by int) func() { return func() { f.Adjust(field, by) } }
	return []Action{
		On("↑↓", "setting", move(-1), "up", "k").Minor(), Also(move(1), "down", "j"),
		On("←→", "change", adjust(-1), "left", "h"), Also(adjust(1), "right", "l"),
		On("shift+←→", "change by ten steps", adjust(-10), "shift+left", "H").Minor(), Also(adjust(10), "shift+right", "L"),
		On("enter", "edit", func() { f.edit(field) }),
		On("=", "type a value", func() { f.editor = newInput(field.Text()) }).Minor(),
		On("x", "back to the default", func() { f.Task.Reset(field.Name); f.problem = ""; f.Changed(field.Name) }, "x", "backspace", "delete").Minor(),
		Also(move(-len(fields)), "home", "g", "pgup"), Also(move(len(fields)), "end", "G", "pgdown"),
	}
}

func (f *Form) edit(field job.Field) {
	switch field.Kind {
	case job.BoolKind:
		f.Adjust(field, 1)
	case job.ChoiceKind, job.ColumnKind, job.FileKind, job.FolderKind:
		f.Pick(field)
	default:
		f.editor = newInput(field.Text())
	}
}

// Set gives a field its values, or shows why it cannot take them. It reports which.
func (f *Form) Set(name string, values ...string) bool {
	if err := f.Task.Set(name, values...); err != nil {
		f.problem = err.Error()
		return false
	}
	f.problem = ""
	f.Changed(name)
	return true
}

// Adjust moves a field by some steps, as the arrow keys do.
func (f *Form) Adjust(field job.Field, by int) {
	text := field.Text()
	if text == "" {
		text = f.Resolved[field.Name]
	}
	switch {
	case field.IsList() || field.Kind == job.ColumnKind:
		f.edit(field)
	case field.Kind == job.BoolKind:
		f.Set(field.Name, strconv.FormatBool(text != "true"))
	case field.Kind == job.ChoiceKind:
		n := len(field.Choices)
		f.Set(field.Name, field.Choices[(slices.Index(field.Choices, field.Text())+Clamp(by, -1, 1)+n)%n])
	case field.Kind == job.IntKind || field.Kind == job.FloatKind:
		x, _ := strconv.ParseFloat(text, 64) // an empty field starts from 0
		if next := stepped(field, x, by); next != x {
			f.Set(field.Name, strconv.FormatFloat(next, 'f', -1, 64))
		}
	}
}

// stepped moves x along the field's grid or, without one, by its leading digit: 90, 100, 200.
func stepped(field job.Field, x float64, by int) float64 {
	direction, from := math.Copysign(1, float64(by)), x
	for range max(by, -by) {
		step := field.Increment
		switch {
		case step != 0:
		case x == 0:
			step = 0.1
		default:
			step = math.Pow(10, math.Floor(math.Log10(math.Abs(x+direction*math.Abs(x)*1e-6))))
		}
		if field.Kind == job.IntKind {
			step = max(step, 1)
		}
		x = direction * (math.Floor(direction*x/step+1e-6) + 1) * step
	}
	if field.Min < field.Max {
		x = Clamp(x, field.Min, field.Max)
	}
	if (x-from)*direction < 0 { // a typed value lay beyond the range
		return from
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64) // 0.3, not 0.30000000000000004
	return x + 0
}

// Typing implements Typist.
func (f *Form) Typing() bool { return f.editor != nil }

// Type implements Typist. A value that is refused stays in the field to be corrected.
func (f *Form) Type(msg tea.KeyMsg) {
	switch msg.Type {
	case tea.KeyEsc:
		f.editor, f.problem = nil, ""
	case tea.KeyEnter:
		fields, at := f.rows()
		values, err := fields[at].Split(f.editor.text())
		if err != nil {
			f.problem = err.Error()
		} else if f.Set(fields[at].Name, values...) {
			f.editor = nil
		}
	default:
		f.editor.update(msg)
	}
}

// Render implements View. Under the rows stands the selected field's help.
func (f *Form) Render(width, height int) string {
	fields, at := f.rows()
	nameWidth := 0
	for _, field := range fields {
		nameWidth = max(nameWidth, min(len(field.Name), width/2))
	}
	var lines []string
	for i, field := range fields {
		if field.Heading != "" && (i == 0 || fields[i-1].Heading != field.Heading) {
			lines = append(lines, Muted.Paint(field.Heading+" ")+Faint.Paint(strings.Repeat("─", max(0, width-len(field.Heading)-1))))
		}
		name := Fit(field.Name, nameWidth)
		if i == at {
			f.scroll.At, name = len(lines), Accent.Paint(name)
		}
		lines = append(lines, Marker(i == at)+name+" "+f.value(field, width-nameWidth-3))
		if i == at && f.Typing() { // on a line of its own, for the room
			f.scroll.At, lines = len(lines), append(lines, "  "+f.editor.render(width-2))
		}
	}
	help := Paragraph(fields[at].Help, width, Muted)
	if text := fields[at].Text(); ansi.StringWidth(text) > width-nameWidth-3 && !strings.HasPrefix(text, job.ExamplePath("")) {
		help = append(Paragraph(text, width, Normal), help...) // its row shows only the start
	}
	if f.problem != "" {
		help = Paragraph(f.problem, width, Failure)
	}
	rows := height - Clamp(len(help), min(4, height/3), height/2) - 1
	from, to := f.scroll.Window(len(lines), rows)
	rule := strings.Repeat("─", max(width, 0))
	if to < len(lines) {
		rule = Spread(strings.Repeat("─", max(width-7, 0)), "↓ more", width)
	}
	return strings.Join(slices.Concat(Block(strings.Join(lines[from:to], "\n"), width, rows), []string{Faint.Paint(rule)}, help), "\n")
}

func (f *Form) value(field job.Field, width int) string {
	text := field.Text()
	if field.IsPath() {
		names := field.Values()
		for i, path := range names {
			names[i] = filepath.Base(strings.TrimPrefix(path, job.ExamplePath("")))
		}
		text = strings.Join(names, "; ")
	}
	switch resolved := view.Plain(f.Resolved[field.Name]); {
	case text == "" && resolved != "":
		return Muted.Paint("(" + ansi.Truncate(resolved, max(width-2, 1), "…") + ")")
	case text == "":
		return Faint.Paint("–")
	case field.Kind == job.BoolKind:
		text = map[string]string{"true": "yes", "false": "no"}[text]
	}
	return Strong.Paint(ansi.Truncate(view.Plain(text), max(width, 1), "…"))
}
