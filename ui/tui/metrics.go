package tui

import (
	"github.com/umeval/umeval/engine/measure"
	"github.com/umeval/umeval/ui/jobs"
	"github.com/umeval/umeval/ui/view"
	"github.com/umeval/umeval/ui/widget"
)

func metricsPane(f *frame) *pane {
	return &pane{name: "Metrics", tabs: []*tab{usersTab(f), scoreTab(f), compareTab(f)}}
}

func usersTab(f *frame) *tab {
	t := f.newTab("users")
	t.about = "Precision is the share of what a user saved that was right; recall is the share of what was wanted " +
		"that they found. The other columns are their own ratings and, from a log, how good the results they saw were. " +
		"Means hide people, so look at each."
	t.showing = "users"
	t.actions = func() []widget.Action {
		result, ready := t.runner.Outcome.Result.(jobs.UsersResult)
		var actions []widget.Action
		if ready && t.screen().Name() == "scatter" {
			actions = append(actions,
				widget.On("M", "across", func() { t.set("x", after(result.Study.Names(), result.X.Name)) }),
				widget.On("m", "up", func() { t.set("y", after(result.Study.Names(), result.Y.Name)) }))
		}
		if t.task.Setup().IsExample {
			actions = append(actions, widget.On("E", "other example", func() { usersOtherExample(t) }))
		}
		return actions
	}
	return t
}

// usersOtherExample turns between the published table and the invented log, whose measures differ.
func usersOtherExample(t *tab) {
	for _, name := range []string{"x", "y", "where", "baseline", "measures", "precision", "recall"} {
		t.task.Reset(name)
	}
	t.set("example", map[string]string{"iclef": "log", "log": "iclef"}[t.value("example")])
}

func scoreTab(f *frame) *tab {
	return runsTab(f, "score", "runs", "A run is the ranked list that a system returned for each topic, and judgments say which documents "+
		"are relevant. The line under the table explains the selected measure. Press enter on a run for its topics, and again for a topic's list.")
}

func compareTab(f *frame) *tab {
	return runsTab(f, "compare", "pairs", "Two runs differ clearly if the gap between them is large beside how much it varies from topic to topic. "+
		"Press enter on a pair for its topics, and again for a topic's list.")
}

func runsTab(f *frame, jobName, table, about string) *tab {
	t := f.newTab(jobName)
	t.about, t.own = about, []screen{newRunBrowser(table)}
	t.actions = func() []widget.Action {
		actions := []widget.Action{widget.On("A", "add a measure", func() { pickMeasure(t) })}
		other := f.workspace.Task(map[string]string{"score": "compare", "compare": "score"}[jobName])
		if runs, _ := other.Given("runs"); len(runs) > 0 {
			actions = append(actions, widget.On("F", "files of "+other.Spec.Name, func() {
				qrels, _ := other.Given("qrels")
				t.set("qrels", qrels...)
				t.set("runs", runs...)
			}))
		}
		return actions
	}
	return t
}

// pickMeasure offers the table of measures, each with its explanation.
func pickMeasure(t *tab) {
	var options []option
	for _, family := range measure.Families() {
		if family.Kind == measure.RunTag {
			continue
		}
		options = append(options, option{widget.Fit(family.Name, 15) + " " + view.Plain(family.Help), func() {
			field, _ := t.task.Setup().Field("measure") // both jobs have it
			names := field.Values()
			if len(names) == 0 {
				names = []string{t.form.Resolved["measure"]}
			}
			t.set("measure", append(names, family.Name)...)
		}})
	}
	t.frame.menu("Add a measure", options)
}
