package widget

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/umeval/umeval/model/table"
	"github.com/umeval/umeval/ui/view"
)

// Table browses a view.Table: it scrolls, sorts, filters, and shows one row in
// detail. It draws only the rows in sight, so its size does not slow it.
type Table struct {
	// Open, if set, is what enter does with a row, in place of showing its detail.
	// The row is a position in the table as given, whatever the sorting.
	Open func(row int)

	data       view.Table
	stats      []columnStats
	order      []int // the rows shown
	cursor     Cursor
	column     int // selected
	scrolled   int // columns hidden after the first
	sortColumn string
	descending bool
	filter     string
	editor     *input // of the filter
	detail     bool
}

// Set replaces the data, and keeps the position, sorting and filter.
func (t *Table) Set(data view.Table) {
	t.data, t.stats = data, summarise(data)
	t.column = Clamp(t.column, 0, len(data.Columns)-1)
	t.arrange()
}

// Current returns the selected row's position in the table as given, or -1.
func (t *Table) Current() int {
	if len(t.order) == 0 {
		return -1
	}
	return t.order[t.cursor.At]
}

// Column returns the selected column's name, or "" if the table has none.
func (t *Table) Column() string {
	if len(t.data.Columns) == 0 {
		return ""
	}
	return t.data.Columns[t.column].Name
}

// SelectColumn selects a column by its position.
func (t *Table) SelectColumn(column int) { t.column = Clamp(column, 0, len(t.data.Columns)-1) }

// Select moves to a row, given by its position in the table as given, if it is shown.
func (t *Table) Select(row int) { t.cursor.At = max(0, slices.Index(t.order, row)) }

// Move moves through the rows as they are shown.
func (t *Table) Move(by int) { t.cursor.Move(by, len(t.order)) }

// Shown returns the table as it is sorted and filtered.
func (t *Table) Shown() view.Table {
	shown := t.data
	shown.Rows = make([][]view.Cell, len(t.order))
	for i, row := range t.order {
		shown.Rows[i] = t.data.Rows[row]
	}
	return shown
}

// Help explains the selected column, if it has an explanation.
func (t *Table) Help() string {
	if len(t.data.Columns) == 0 || t.data.Columns[t.column].Help == "" {
		return ""
	}
	return t.data.Columns[t.column].Name + ": " + t.data.Columns[t.column].Help
}

// Actions implements View.
func (t *Table) Actions() []Action {
	if t.Typing() {
		return typingActions()
	}
	actions := t.cursor.Actions(len(t.order))
	if t.detail {
		return append(actions, On("esc", "back", func() { t.detail = false }, "esc", "enter"))
	}
	sideways := func(by int) func() {
		return func() { t.column = Clamp(t.column+by, 0, len(t.data.Columns)-1) }
	}
	actions = append(actions,
		On("←→", "column", sideways(-1), "left", "h"), Also(sideways(1), "right", "l"),
		On("s", "sort", t.cycleSort),
		On("/", "filter", func() { t.editor = newInput(t.filter) }),
		On("enter", "open", t.open))
	if t.filter != "" {
		actions = append(actions, On("esc", "show all", func() { t.setFilter("") }))
	}
	return actions
}

func (t *Table) open() {
	switch {
	case t.Current() < 0:
	case t.Open != nil:
		t.Open(t.Current())
	default:
		t.detail = true
	}
}

// cycleSort goes from the table's own order to descending, ascending and back.
func (t *Table) cycleSort() {
	if len(t.data.Columns) == 0 {
		return
	}
	switch column := t.data.Columns[t.column]; {
	case t.sortColumn != column.Name:
		t.sortColumn, t.descending = column.Name, column.Kind != view.Labels
	case t.descending == (column.Kind != view.Labels):
		t.descending = !t.descending
	default:
		t.sortColumn = ""
	}
	t.cursor.At = 0
	t.arrange()
}

// Typing implements Typist.
func (t *Table) Typing() bool { return t.editor != nil }

// Type implements Typist. The filter applies as it is typed.
func (t *Table) Type(msg tea.KeyMsg) {
	switch msg.Type {
	case tea.KeyEnter:
		t.editor = nil
	case tea.KeyEsc:
		t.editor = nil
		t.setFilter("")
	default:
		t.editor.update(msg)
		t.setFilter(t.editor.text())
	}
}

func (t *Table) setFilter(filter string) {
	t.filter, t.cursor.At = filter, 0
	t.arrange()
}

func (t *Table) arrange() {
	t.order = t.order[:0]
	var tests []func([]view.Cell) bool
	for part := range strings.SplitSeq(t.filter, ";") {
		if part = strings.TrimSpace(part); part != "" {
			tests = append(tests, t.test(part))
		}
	}
	for i, row := range t.data.Rows {
		if !slices.ContainsFunc(tests, func(passes func([]view.Cell) bool) bool { return !passes(row) }) {
			t.order = append(t.order, i)
		}
	}
	if by := t.columnNamed(t.sortColumn); by >= 0 && t.sortColumn != "" {
		slices.SortFunc(t.order, func(a, b int) int {
			return cmp.Or(compareCells(t.data.Rows[a][by], t.data.Rows[b][by], t.descending), a-b)
		})
	}
	t.cursor.Move(0, len(t.order))
	t.detail = t.detail && len(t.order) > 0
}

func (t *Table) columnNamed(name string) int {
	if i := slices.IndexFunc(t.data.Columns, func(c view.Column) bool { return c.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(t.data.Columns, func(c view.Column) bool { return table.Fold(c.Name) == table.Fold(name) })
}

// test reads one part of the filter: a condition on a column, or text to find in any label.
func (t *Table) test(text string) func([]view.Cell) bool {
	if condition, err := table.ParseCondition(text); err == nil && t.columnNamed(condition.Column) >= 0 {
		column := t.columnNamed(condition.Column)
		return func(row []view.Cell) bool {
			if row[column].IsNumber {
				return condition.HoldsForNumber(row[column].Number)
			}
			return condition.HoldsForText(row[column].Text)
		}
	}
	text = strings.ToLower(text)
	return func(row []view.Cell) bool {
		return slices.ContainsFunc(row, func(c view.Cell) bool { return strings.Contains(strings.ToLower(c.Text), text) })
	}
}

// compareCells orders numbers by value with the undefined last, and labels so that user2 precedes user10.
func compareCells(a, b view.Cell, descending bool) int {
	if descending && !math.IsNaN(a.Number) && !math.IsNaN(b.Number) {
		a, b = b, a
	}
	if a.IsNumber && b.IsNumber {
		return cmp.Compare(-b.Number, -a.Number) // NaN compares lowest, so this puts it last
	}
	stemA, stemB := strings.TrimRight(a.Text, "0123456789"), strings.TrimRight(b.Text, "0123456789")
	return cmp.Or(cmp.Compare(stemA, stemB), len(a.Text)-len(b.Text), cmp.Compare(a.Text, b.Text))
}

// status is the line under the rows: the filter, and the position.
func (t *Table) status(width int) string {
	position := Muted.Paint(fmt.Sprintf("%d of %d", min(t.cursor.At+1, len(t.order)), len(t.order)))
	switch {
	case t.Typing() && t.filter == "":
		return Spread("/"+t.editor.render(2)+Muted.Paint("text, or conditions such as p<0.05; n>10"), position, width)
	case t.Typing():
		return Spread("/"+t.editor.render(max(width-20, 2)), position, width)
	case t.filter != "":
		return Spread(Accent.Paint("/"+view.Plain(t.filter)), position, width)
	}
	return Spread(Muted.Paint(view.Plain(t.Help())), position, width)
}
