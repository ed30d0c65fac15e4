package widget

import "slices"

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
