package tui

import (
	"slices"
	"strconv"

	"github.com/umeval/umeval/engine/power"
	"github.com/umeval/umeval/ui/jobs"
	"github.com/umeval/umeval/ui/widget"
)

func designPane(f *frame) *pane {
	return &pane{name: "Design", tabs: []*tab{powerTab(f), assignTab(f), reviewTab(f)}}
}

// powerPlanner keeps two of sample size, effect and power given, and the third solved for.
type powerPlanner struct{ *tab }

var (
	powerEffects    = []string{"d", "f", "omega2", "eta2", "r", "p2", "published", "pilot", "means"}
	powerSizes      = []string{"n", "total"}
	powerSimulation = []string{"simulate", "means", "topics"}
)

func powerTab(f *frame) *tab {
	p := powerPlanner{f.newTab("power")}
	p.about = "Power is the chance that a study finds an effect that is really there; aim for 0.8. " +
		"Give two of n, the effect and power, and the third, shown in brackets, is solved for. " +
		"Turn simulate on to find power from cell means, and add topics to trade them against participants."
	p.onForm, p.edited = true, p.release
	p.form.Select("n")
	p.actions = func() []widget.Action {
		actions := []widget.Action{widget.On("z", "size", p.nextSize), widget.On("u", "solve for", p.nextUnknown), widget.On("T", "topics", p.toggleTopics)}
		if p.hasAny(powerSimulation) {
			actions = append(actions, widget.On("n", "new seed", p.nextSeed))
		}
		return actions
	}
	return p.tab
}

func (p powerPlanner) hasAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.value(name) != "" && p.value(name) != "false" })
}

func (p powerPlanner) reset(names ...string) {
	for _, name := range names {
		p.task.Reset(name)
	}
}

// release frees one of the three when an edit would leave none to solve for,
// and holds the effect on show when an edit of n would otherwise let it go.
func (p powerPlanner) release(edited string) {
	p.dropUnused(edited)
	plan, solved := p.runner.Outcome.Result.(jobs.PowerResult)
	if slices.Contains(powerSizes, edited) && p.value(edited) != "" && solved && plan.Assumed && !p.hasAny(powerEffects) {
		_ = p.task.Set("omega2", strconv.FormatFloat(power.Sizes()[1].Omega2, 'f', -1, 64))
	}
	switch {
	case !p.hasAny(powerSizes) || p.value("power") == "" || !p.hasAny(powerEffects):
	case edited == "power":
		p.reset("n", "n2", "total")
	default:
		p.reset("power")
	}
}

// dropUnused forgets the settings of a design that the user has just left, since the form no longer shows them.
func (p powerPlanner) dropUnused(edited string) {
	switch {
	case edited == "test":
		p.reset("term", "r", "p2")
	case edited == "simulate" && p.value("simulate") == "false":
		p.reset(powerSimulation...)
	}
	p.reset(jobs.PowerUnused(p.task.Setup().Job)...)
}

func (p powerPlanner) nextSize() {
	current, _ := strconv.ParseFloat(p.value("omega2"), 64) // 0 if the effect is given otherwise
	next := slices.IndexFunc(power.Sizes(), func(size power.Size) bool { return size.Omega2 > current })
	p.set("omega2", strconv.FormatFloat(power.Sizes()[max(next, 0)].Omega2, 'f', -1, 64))
}

// nextUnknown turns from solving for n to power to the effect, keeping the figures
// on show. A simulation cannot solve for its effect.
func (p powerPlanner) nextUnknown() {
	plan, exact := p.runner.Outcome.Result.(jobs.PowerResult)
	switch {
	case p.runner.Outcome.Result == nil:
	case !p.hasAny(powerSizes):
		p.set("n", p.form.Resolved["n"])
	case exact && plan.Solved == power.AchievedPower:
		p.reset(powerEffects...)
		p.changed("")
	case exact:
		p.reset("n", "n2", "total")
		p.set("f", p.form.Resolved["f"])
	default:
		p.reset("n", "n2", "total")
		p.changed("")
	}
}

// toggleTopics turns to a typical study with topics, in which everyone uses both of two systems, and back.
func (p powerPlanner) toggleTopics() {
	if p.value("topics") != "" {
		p.set("simulate", "false")
		return
	}
	p.reset("power", "n2", "ratio", "sd")
	for name, value := range map[string]string{"simulate": "true", "means": "0,0.5", "n": "24"} {
		_ = p.task.Set(name, value) // each is valid
	}
	p.set("topics", "8")
	p.form.Select("topics")
}
