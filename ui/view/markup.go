package view

import (
	"bufio"
	"fmt"
	"strings"
)

// Markup is a language in which a Page can be set: what differs between Markdown and LaTeX.
type Markup struct {
	Escape func(string) string
	Strong string // a format for text already escaped
	Table  func(Table) string
}

// Markdown sets pages in GitHub's Markdown.
func Markdown() Markup { return Markup{EscapeMarkdown, "**%s**", markdownTable} }

// LaTeX sets pages in LaTeX, with tables that need the booktabs package.
func LaTeX() Markup { return Markup{EscapeLaTeX, `\textbf{%s}`, latexTable} }

// Blocks returns a page's paragraphs and tables, to be joined by blank lines.
func (m Markup) Blocks(p Page) []string {
	var blocks []string
	for _, sentence := range p.Sentences {
		blocks = append(blocks, m.Escape(sentence))
	}
	for _, t := range p.Shown() {
		blocks = append(blocks, m.Table(t))
	}
	for _, note := range p.Notes {
		blocks = append(blocks, m.Escape(note))
	}
	for _, warning := range p.Warnings {
		blocks = append(blocks, fmt.Sprintf(m.Strong, "Warning:")+" "+m.Escape(warning))
	}
	return blocks
}

func writeMarkdown(w *bufio.Writer, p Page, _ Origin) {
	fmt.Fprintln(w, strings.Join(Markdown().Blocks(p), "\n\n"))
}

func writeLaTeX(w *bufio.Writer, p Page, _ Origin) {
	fmt.Fprintln(w, "% Needs \\usepackage{booktabs}.\n"+strings.Join(LaTeX().Blocks(p), "\n\n"))
}

func markdownTable(t Table) string {
	var b strings.Builder
	if t.Title != "" {
		fmt.Fprintf(&b, "**%s**\n\n", EscapeMarkdown(t.Title))
	}
	for r, row := range t.Grid() {
		for i, text := range row {
			row[i] = EscapeMarkdown(text)
		}
		fmt.Fprintf(&b, "| %s |\n", strings.Join(row, " | "))
		if r == 0 {
			fmt.Fprintf(&b, "|%s\n", alignments(t, " :-- |", " --: |"))
		}
	}
	return strings.TrimRight(b.String()+"\n"+EscapeMarkdown(t.Caption), "\n")
}

func latexTable(t Table) string {
	var rows strings.Builder
	for r, row := range t.Grid() {
		for i, text := range row {
			row[i] = EscapeLaTeX(text)
			if r > 0 && t.Rows[r-1][i].IsNumber {
				row[i] = strings.Replace(row[i], "-", "$-$", 1)
			}
		}
		fmt.Fprintf(&rows, "%s \\\\\n", strings.Join(row, " & "))
		if r == 0 {
			rows.WriteString("\\midrule\n")
		}
	}
	caption := EscapeLaTeX(strings.Trim(t.Title+". "+t.Caption, ". ") + ".")
	return fmt.Sprintf("\\begin{table}[htbp]\n\\centering\n\\caption{%s}\n\\begin{tabular}{%s}\n\\toprule\n%s\\bottomrule\n\\end{tabular}\n\\end{table}",
		caption, alignments(t, "l", "r"), rows.String())
}

func alignments(t Table, left, right string) string {
	var b strings.Builder
	for _, c := range t.Columns {
		if c.Kind == Labels {
			b.WriteString(left)
		} else {
			b.WriteString(right)
		}
	}
	return b.String()
}
