package tui

import (
	"github.com/umeval/umeval/engine/analysis"
	"github.com/umeval/umeval/ui/jobs"
	"github.com/umeval/umeval/ui/widget"
)

func analyzePane(f *frame) *pane { return &pane{name: "Analyze", tabs: []*tab{analyzeTab(f)}} }

func analyzeTab(f *frame) *tab {
	t := f.newTab("analyze")
	t.about = "Name the outcome, the factors and the participant, and umeval picks the test; the notes say why. " +
		"An average can hide that a system helps some people and hinders others, so name subgroups too."
	t.own = []screen{&analyzeForest{}}
	t.actions = func() []widget.Action {
		r, analysed := t.runner.Outcome.Result.(jobs.AnalyzeResult)
		if !analysed {
			return nil
		}
		return []widget.Action{
			widget.On("B", "better", func() {
				t.set("better", string(after([]analysis.Direction{analysis.Higher, analysis.Lower}, r.Config.Better)))
			}),
			widget.On("a", "against", func() { t.set("control", after(r.Factor().Levels, r.Factor().Levels[r.Control])) }),
		}
	}
	return t
}
