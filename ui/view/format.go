package view

import (
	"bufio"
	"fmt"
	"io"

	"github.com/umeval/umeval/model/source"
)

// Origin says what made a Page, for the formats that record it.
type Origin struct {
	Version string
	Command string
}

// Format is one way to write a Page.
type Format struct {
	Name      string
	Extension string
	Warns     bool // the output holds the page's warnings
	write     func(w *bufio.Writer, p Page, origin Origin)
}

// Formats returns every format, the default first.
func Formats() []Format {
	return []Format{
		{"text", ".txt", true, writeText},
		{"json", ".json", true, writeJSON},
		{"csv", ".csv", false, writeCSV},
		{"markdown", ".md", true, writeMarkdown},
		{"latex", ".tex", true, writeLaTeX},
	}
}

// FormatNames returns the names of Formats.
func FormatNames() []string {
	var names []string
	for _, f := range Formats() {
		names = append(names, f.Name)
	}
	return names
}

// FormatNamed returns the format with a name.
func FormatNamed(name string) (Format, error) {
	for _, f := range Formats() {
		if f.Name == name {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("there is no format %q; %s", name, source.Suggest(name, FormatNames()))
}

// Write writes a page.
func (f Format) Write(w io.Writer, p Page, origin Origin) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	f.write(buffered, p, origin)
	return buffered.Flush() // reports the first error of any write
}

// Shown returns the tables that formats for people include.
func (p Page) Shown() []Table {
	var shown []Table
	for _, t := range p.Tables {
		if !t.Detail {
			shown = append(shown, t)
		}
	}
	return shown
}

// Grid returns a table's header and rows as people read them.
func (t Table) Grid() [][]string {
	grid := make([][]string, 1, len(t.Rows)+1)
	for _, c := range t.Columns {
		grid[0] = append(grid[0], Plain(c.Name))
	}
	for _, row := range t.Rows {
		texts := make([]string, len(row))
		for i, cell := range row {
			texts[i] = t.Columns[i].Format(cell)
		}
		grid = append(grid, texts)
	}
	return grid
}
