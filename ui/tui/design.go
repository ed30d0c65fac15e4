package tui

import (
	"slices"
	"strconv"

	"github.com/umeval/umeval/engine/power"
	"github.com/umeval/umeval/ui/jobs"
	"github.com/umeval/umeval/ui/widget"
)

func designPane(f *frame) *pane { return &pane{name: "Design", tabs: []*tab{powerTab(f)}} }

// powerPlanner keeps two of sample size, effect and power given, and the third solved for.
type powerPlanner struct{ *tab }

var effectFields = []string{"d", "f", "omega2"}

func powerTab(f *frame) *tab {
	p := powerPlanner{f.newTab("power")}
	p.about = "Power is the chance that a study finds an effect that is really there; aim for 0.8. " +
		"Give two of n, the effect and power, and the third, shown in brackets, is solved for."
	p.onForm, p.edited = true, p.release
	p.form.Select("n")
	p.actions = func() []widget.Action {
		return []widget.Action{widget.On("m", "small/medium/large", p.nextSize), widget.On("u", "solve for", p.nextUnknown)}
	}
	return p.tab
}

func (p powerPlanner) hasEffect() bool {
	return slices.ContainsFunc(effectFields, func(name string) bool { return p.value(name) != "" })
}

// release frees one of the three when an edit would leave none to solve for,
// and holds the effect on show when an edit of n would otherwise let it go.
func (p powerPlanner) release(edited string) {
	plan, solved := p.runner.Outcome.Result.(jobs.PowerResult)
	if edited == "n" && p.value("n") != "" && solved && plan.Assumed && !p.hasEffect() {
		_ = p.task.Set("omega2", strconv.FormatFloat(power.Sizes()[1].Omega2, 'f', -1, 64))
	}
	switch {
	case p.value("n") == "" || p.value("power") == "" || !p.hasEffect():
	case edited == "power":
		p.task.Reset("n")
	default:
		p.task.Reset("power")
	}
}

func (p powerPlanner) nextSize() {
	current, _ := strconv.ParseFloat(p.value("omega2"), 64) // 0 if the effect is given otherwise
	next := slices.IndexFunc(power.Sizes(), func(size power.Size) bool { return size.Omega2 > current })
	p.set("omega2", strconv.FormatFloat(power.Sizes()[max(next, 0)].Omega2, 'f', -1, 64))
}

// nextUnknown turns from solving for n to power to the effect, keeping the figures on show.
func (p powerPlanner) nextUnknown() {
	plan, solved := p.runner.Outcome.Result.(jobs.PowerResult)
	if !solved {
		return
	}
	switch plan.Solved {
	case power.SampleSize:
		p.set("n", p.form.Resolved["n"])
	case power.AchievedPower:
		for _, name := range effectFields {
			p.task.Reset(name)
		}
		p.changed("")
	default:
		p.task.Reset("n")
		p.set("f", p.form.Resolved["f"])
	}
}
