package tui

import (
	"slices"

	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/view"
	"github.com/umeval/umeval/ui/widget"
)

// screen is one view of a job's result. It is drawn only after Show.
type screen interface {
	widget.View
	Name() string
	// Show takes a new Outcome, partial or final.
	Show(job.Outcome)
}

// A screen may also be any of these.
type (
	// captioner has its own words to stand under it, in place of the Page's sentences.
	captioner interface{ Caption() []string }
	// exporter says which chart and table it shows, in place of the Page's main ones.
	exporter interface {
		Shown(whole view.Page) view.Page
	}
	// conditional is an own screen that suits only some results, and is left out for the others.
	conditional interface{ Applies(job.Result) bool }
	// animator gets a Tick every widget.Frame while it is Playing and on show.
	animator interface {
		Playing() bool
		Tick()
	}
)

// chartScreen shows one of the Page's charts.
type chartScreen struct {
	name      string
	chart     view.Chart
	sentences []string

	drawn         string // kept, since most keys leave the plot as it is
	width, height int
}

func (s *chartScreen) Name() string             { return s.name }
func (s *chartScreen) Actions() []widget.Action { return nil }
func (s *chartScreen) Caption() []string {
	return slices.Concat(s.sentences, []string{s.chart.Caption})
}

func (s *chartScreen) Show(o job.Outcome) {
	s.chart, _ = o.Page.Chart(s.name) // the screen was made for it
	s.sentences, s.drawn = o.Page.Sentences, ""
}

func (s *chartScreen) Render(width, height int) string {
	if s.drawn == "" || s.width != width || s.height != height {
		s.width, s.height = width, height
		s.drawn = titled(s.chart.Title, width, height, func(height int) string { return widget.Plot(s.chart, width, height) })
	}
	return s.drawn
}

func (s *chartScreen) Shown(whole view.Page) view.Page {
	whole.Charts = []view.Chart{s.chart}
	return whole
}

// titled puts a title over a body, if there is height to spare for it.
func titled(title string, width, height int, body func(height int) string) string {
	if title == "" || height < 10 {
		return body(height)
	}
	return widget.Strong.Paint(widget.Fit(view.Plain(title), width)) + "\n" + body(height-1)
}

// tableScreen shows one of the Page's tables.
type tableScreen struct {
	widget.Table
	name, table    string
	title, caption string
	sentences      []string
}

func newTableScreen(table string, page view.Page) *tableScreen {
	s := &tableScreen{name: table, table: table}
	if _, err := page.Chart(table); err == nil { // a chart has the name too
		s.name += " table"
	}
	return s
}

func (s *tableScreen) Name() string      { return s.name }
func (s *tableScreen) Caption() []string { return slices.Concat(s.sentences, []string{s.caption}) }

func (s *tableScreen) Show(o job.Outcome) {
	table, _ := o.Page.Table(s.table) // the screen was made for it
	s.title, s.caption, s.sentences = table.Title, table.Caption, o.Page.Sentences
	s.Set(table)
}

func (s *tableScreen) Render(width, height int) string {
	return titled(s.title, width, height, func(height int) string { return s.Table.Render(width, height) })
}

func (s *tableScreen) Shown(whole view.Page) view.Page {
	whole.Tables = []view.Table{s.Table.Shown()}
	return whole
}

// notesScreen has all of the Page's words, of which a caption may show only the first.
type notesScreen struct {
	widget.Reader
}

func (s *notesScreen) Name() string      { return "notes" }
func (s *notesScreen) Caption() []string { return nil }

func (s *notesScreen) Show(o job.Outcome) {
	page := o.Labelled()
	s.Lines = func(width int) []string {
		var lines []string
		add := func(prefix string, texts []string, role widget.Role) {
			for _, text := range texts {
				lines = append(append(lines, widget.Paragraph(prefix+text, min(width, 100), role)...), "")
			}
		}
		add("", page.Sentences, widget.Normal)
		add("! ", page.Warnings, widget.Warning)
		add("", page.Notes, widget.Muted)
		add("$ ", []string{o.Command}, widget.Muted)
		return lines
	}
}
