package widget

import (
	"fmt"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/umeval/umeval/ui/view"
)

// columnStats is what a column's width and bars depend on.
type columnStats struct {
	width       int // of the widest cell
	least, most float64
}

// share returns how full a value's bar is. Bars start at zero, or at the least value below it.
func (s columnStats) share(x float64) float64 {
	least, most := min(s.least, 0), s.most
	if least == 0 && most > 0.5 {
		most = max(most, 1)
	}
	return (x - least) / (most - least)
}

func summarise(t view.Table) []columnStats {
	all := make([]columnStats, len(t.Columns))
	for i, column := range t.Columns {
		s, mark := columnStats{least: math.Inf(1), most: math.Inf(-1)}, 0
		for _, row := range t.Rows {
			switch c := row[i]; {
			case !c.IsNumber:
				if len(c.Text) > s.width {
					s.width = max(s.width, ansi.StringWidth(view.Plain(c.Text)))
				}
			case math.IsNaN(c.Number) || math.IsInf(c.Number, 0) || column.Kind == view.Generals && c.Number != math.Trunc(c.Number):
				s.width = max(s.width, len(column.Format(c)))
			default:
				s.least, s.most, mark = min(s.least, c.Number), max(s.most, c.Number), max(mark, len(c.Text))
			}
		}
		if s.least <= s.most { // the extremes are the widest numbers
			s.width = max(s.width, len(column.Format(view.Number(s.least)))+mark, len(column.Format(view.Number(s.most)))+mark)
		}
		all[i] = s
	}
	return all
}

// widths shares a line out among the columns. Short of room it shortens long
// labels and headings, never a number; with room to spare it lengthens the bars.
func (t *Table) widths(room int) []int {
	const shortestBar, longestBar, shortestHeading, shortestLabel = 3, 12, 7, 12
	widths, floors := make([]int, len(t.stats)), make([]int, len(t.stats))
	spare := room + 2
	for i, column := range t.data.Columns {
		cells, heading := t.stats[i].width, ansi.StringWidth(view.Plain(column.Name))+1
		if column.Bar {
			cells += 1 + shortestBar
		}
		widths[i], floors[i] = min(max(cells, heading), max(room, 1)), max(cells, min(heading, shortestHeading))
		if column.Kind == view.Labels {
			floors[i] = min(floors[i], shortestLabel)
		}
		spare -= widths[i] + 2
	}
	for bar, changed := shortestBar, true; changed || bar <= longestBar; bar++ {
		changed = false
		for i, column := range t.data.Columns {
			if spare < 0 && widths[i] > floors[i] {
				widths[i], spare, changed = widths[i]-1, spare+1, true
			} else if spare > 0 && column.Bar && widths[i] <= t.stats[i].width+bar && bar <= longestBar {
				widths[i], spare, changed = widths[i]+1, spare-1, true
			}
		}
	}
	return widths
}

// visible returns the columns that fit: the first, and a run that holds the selected one.
func (t *Table) visible(widths []int, room int) []int {
	t.scrolled = Clamp(t.scrolled, 0, t.column-1)
	for {
		columns, used := []int{0}, widths[0]
		for i := 1 + t.scrolled; i < len(widths) && used+2+widths[i] <= room; i++ {
			columns, used = append(columns, i), used+2+widths[i]
		}
		if columns[len(columns)-1] >= t.column || t.scrolled >= t.column-1 {
			return columns
		}
		t.scrolled++
	}
}

// Render implements View.
func (t *Table) Render(width, height int) string {
	if len(t.data.Columns) == 0 || height < 3 {
		return ""
	}
	if t.detail {
		return strings.Join(append(Block(t.renderDetail(width), width, height-1), t.status(width)), "\n")
	}
	widths := t.widths(width - 3)
	columns := t.visible(widths, width-3)
	lines := []string{t.heading(columns, widths, width)}
	from, to := t.cursor.Window(len(t.order), height-2)
	barWidth := width // one for all columns, so that equal shares look equal
	for _, i := range columns {
		if t.data.Columns[i].Bar {
			barWidth = min(barWidth, widths[i]-t.stats[i].width-1)
		}
	}
	for at := from; at < to; at++ {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = t.cell(t.order[at], column, widths[column], barWidth, at == t.cursor.At)
		}
		lines = append(lines, Marker(at == t.cursor.At)+strings.Join(cells, "  "))
	}
	if len(t.order) == 0 {
		lines = append(lines, Muted.Paint("  No rows."))
	}
	return strings.Join(append(Block(strings.Join(lines, "\n"), width, height-1), t.status(width)), "\n")
}

func (t *Table) heading(columns, widths []int, width int) string {
	var line string
	for _, i := range columns {
		column, arrow, gap, role := t.data.Columns[i], "", "  ", Strong
		if column.Name == t.sortColumn {
			arrow = map[bool]string{true: "↓", false: "↑"}[t.descending]
		}
		name := ansi.Truncate(view.Plain(column.Name), widths[i]-ansi.StringWidth(arrow), "…") + arrow
		if i == t.column {
			name, gap, role = "›"+name, " ", Accent
		}
		if column.Bar {
			column.Kind = view.Labels
		}
		line += gap + role.Paint(column.Pad(name, widths[i]+2-len(gap)))
	}
	if len(columns) < len(widths) {
		return Fit(line, width-1) + Muted.Paint("»")
	}
	return line
}

func (t *Table) cell(row, i, width, barWidth int, selected bool) string {
	column, cell, role := t.data.Columns[i], t.data.Rows[row][i], Normal
	if selected {
		role = Accent
	} else if cell.Strong {
		role = Strong
	}
	text := column.Format(cell)
	if column.Bar && cell.IsNumber {
		bar := Fit(Bar(t.stats[i].share(cell.Number), barWidth), width-t.stats[i].width-1)
		return role.Paint(column.Pad(text, t.stats[i].width)) + " " + SeriesRole(i).Paint(bar)
	}
	return role.Paint(Fit(column.Pad(text, width), width))
}

// renderDetail shows the selected row a column a line, with its standing among the rows shown.
func (t *Table) renderDetail(width int) string {
	nameWidth, valueWidth := 0, 0
	for i, column := range t.data.Columns {
		nameWidth = max(nameWidth, min(ansi.StringWidth(view.Plain(column.Name)), width/3))
		if column.Kind != view.Labels {
			valueWidth = max(valueWidth, t.stats[i].width)
		}
	}
	var lines []string
	for i, column := range t.data.Columns {
		cell := t.data.Rows[t.Current()][i]
		name := Muted.Paint(Fit(view.Plain(column.Name), nameWidth)) + "  "
		if !cell.IsNumber {
			for _, line := range Paragraph(cell.Text, width-nameWidth-2, Strong) {
				lines, name = append(lines, name+line), Fit("", nameWidth+2)
			}
			continue
		}
		line := name + column.Pad(column.Format(cell), valueWidth) + " "
		if column.Bar {
			line += SeriesRole(i).Paint(Bar(t.stats[i].share(cell.Number), Clamp(width/5, 4, 24))) + " " + t.standing(i)
		}
		lines = append(lines, line+" "+Muted.Paint(view.Plain(column.Help)))
	}
	return strings.Join(lines, "\n")
}

func (t *Table) standing(column int) string {
	own := t.data.Rows[t.Current()][column].Number
	rank, count, sum := 1, 0, 0.0
	for _, row := range t.order {
		if x := t.data.Rows[row][column].Number; !math.IsNaN(x) {
			count, sum = count+1, sum+x
			if x > own {
				rank++
			}
		}
	}
	if math.IsNaN(own) {
		return ""
	}
	return fmt.Sprintf("rank %2d of %d, mean %s", rank, count, t.data.Columns[column].Format(view.Number(sum/float64(count))))
}
