package widget

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/view"
)

func TestAnyChartFitsAnySize(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-5, 1e4), rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), -math.MaxFloat64, 5e-324}))
	rapid.Check(t, func(t *rapid.T) {
		chart := view.Chart{X: view.Axis{Title: "陶器", Log: rapid.Bool().Draw(t, "log")}, Guides: []view.Guide{{Label: "guide", At: value.Draw(t, "guide")}}}
		for style := range rapid.IntRange(0, 4).Draw(t, "series") {
			s := view.Series{Name: "a long 陶器 name", Style: view.Style(style), Colour: style}
			for range rapid.IntRange(0, 4).Draw(t, "points") {
				s.AddInterval(value.Draw(t, "x"), value.Draw(t, "y"), value.Draw(t, "lo"), value.Draw(t, "hi"))
			}
			chart.Series = append(chart.Series, s)
		}
		width, height := rapid.IntRange(0, 90).Draw(t, "width"), rapid.IntRange(1, 30).Draw(t, "height")
		lines := strings.Split(Plot(chart, width, height), "\n")
		for _, line := range lines {
			if ansi.StringWidth(line) > width || len(lines) > height {
				t.Fatalf("%d lines, one of them %q", len(lines), line)
			}
		}
	})
}

func TestAWholePathReplacesTheFolderOnShow(t *testing.T) {
	whole := filepath.Join(t.TempDir(), "my data.csv")
	for typed, want := range map[string]string{"in/" + whole: whole, "in/'" + whole + "'": whole, whole: whole, "in/x.csv": "in/x.csv"} {
		if dir, name := splitTyped(typed); dir+name != want {
			t.Errorf("%q is read as %q", typed, dir+name)
		}
	}
}

func TestArrowsStepToRoundValues(t *testing.T) {
	grid, digits := job.Field{Kind: job.FloatKind}.Step(0.05, 0.05, 1), job.Field{Kind: job.IntKind}
	for _, c := range []struct {
		field      job.Field
		from, want float64
		by         int
	}{
		{grid, 0.25, 0.3, 1}, {grid, 0.505, 0.5, -1}, {grid, 0.9, 1, 10}, {grid, 0.001, 0.001, -1},
		{digits, 90, 200, 2}, {digits, 100, 90, -1}, {digits, 0, 1, 1},
	} {
		if got := stepped(c.field, c.from, c.by); got != c.want {
			t.Errorf("%v by %d is %v, want %v", c.from, c.by, got, c.want)
		}
	}
}
