package jobs

import (
	"fmt"
	"math"
	"strconv"

	"github.com/umeval/umeval/engine/power"
	"github.com/umeval/umeval/ui/view"
)

// PowerResult is a solved plan.
type PowerResult struct{ power.Plan }

// Page shows the plan on its power curve, beside the design that is its counterpart.
func (r PowerResult) Page() view.Page {
	p := view.Page{Title: "Power and sample size", Tables: []view.Table{r.planTable(), r.sizesTable()}}
	p.Resolved = map[string]string{
		"n": strconv.Itoa(r.N), "power": view.Fixed(r.Power, 3),
		"d": view.Fixed(r.Effect.D, 3), "f": view.Fixed(r.Effect.F, 3), "omega2": view.Fixed(r.Effect.Omega2, 3),
	}
	needed, reachable := r.Config.Needed(r.Effect.F, r.Target)
	switch r.Solved {
	case power.SampleSize:
		p.Say("You need %s to have %s power for %s.", r.sample(r.Point), view.Percent(r.Target), r.effect())
	case power.SmallestEffect:
		p.Say("With %s, the study has %s power for %s, and less for any smaller.", r.sample(r.Point), view.Percent(r.Target), r.effect())
	default:
		p.Say("With %s, the study has a %s%% chance of finding %s.", r.sample(r.Point), view.Fixed(100*r.Power, 1), r.effect())
		if reachable && r.Power < r.Target {
			p.Say("That is under-powered: %s takes %s.", view.Percent(r.Target), r.sample(needed))
		}
	}
	if other, ok := r.other().Needed(r.Effect.F, r.Target); ok && reachable {
		p.Say("%s", r.saving(needed, other))
	}
	if r.Assumed {
		p.Note("No effect was given, so a medium one is assumed.")
	}
	p.Note("Alpha is %g. f and ω² are relative to the SD within one condition, in crossed designs too; they are not partial effects.", r.Config.Alpha)
	p.Charts = []view.Chart{r.curve(max(needed.Total, r.Total))}
	return p
}

func (r PowerResult) sample(at power.Point) string {
	if at.N == at.Total {
		return view.Plural(at.Total, "participant")
	}
	return fmt.Sprintf("%d participants (%d a group)", at.Total, at.N)
}

// stated returns the effect in the measure that the user chose, or else the test's usual one.
func (r PowerResult) stated() (name string, value float64) {
	c := r.Config
	switch {
	case !math.IsNaN(c.Omega2) || r.Assumed:
		return "ω²", r.Effect.Omega2
	case !math.IsNaN(c.F) || math.IsNaN(c.D) && !c.Test.Directional():
		return "f", r.Effect.F
	case c.Test == power.Paired:
		return "dz", r.Effect.D
	}
	return "d", r.Effect.D
}

func (r PowerResult) effect() string {
	name, value := r.stated()
	for _, size := range power.Sizes() {
		if math.Abs(r.Effect.Omega2-size.Omega2) < 1e-9 {
			return fmt.Sprintf("a %s effect (%s = %.3g)", size.Name, name, value)
		}
	}
	return fmt.Sprintf("an effect of %s = %.3g", name, value)
}

// saving compares what this design and its counterpart need.
func (r PowerResult) saving(own, other power.Point) string {
	if r.Config.Test.Crossed() {
		return fmt.Sprintf("Separate groups would need %d in all against this design's %d, if a person's scores correlate %g.", other.Total, own.Total, r.Config.Rho)
	}
	return fmt.Sprintf("A crossed design, where everyone tries every condition, would need %d: %s fewer, if a person's scores correlate %g.",
		other.Total, view.Percent(1-float64(other.Total)/float64(own.Total)), r.Config.Rho)
}

func (r PowerResult) planTable() view.Table {
	t := view.Table{Name: "power", Title: "The plan", Columns: []view.Column{
		view.Label("test"), view.Count("n").Explained("participants in each group"), view.Count("n_total"),
		view.Decimal("power", 4), view.Decimal("effect", 4).Explained("in the measure that was given"),
		view.Decimal("d", 3), view.Decimal("f", 3), view.Decimal("omega2", 3), view.Count("df"), view.Count("df_error"),
		view.Decimal("critical", 3).Explained("the t or F that the study must exceed"),
	}}
	_, effect := r.stated()
	t.Add(append([]view.Cell{view.Text(string(r.Config.Test)), view.Int(r.N), view.Int(r.Total)},
		view.Numbers(r.Power, effect, r.Effect.D, r.Effect.F, r.Effect.Omega2, r.DF1, r.DF2, r.Critical)...)...)
	return t
}

func (r PowerResult) sizesTable() view.Table {
	t := view.Table{
		Name: "sizes", Title: fmt.Sprintf("Participants needed for %s power", view.Percent(r.Target)),
		Columns: []view.Column{view.Label("size"), view.Decimal("omega2", 2), view.Count("n"), view.Count("separate_groups"), view.Count("crossed")},
		Caption: "n is this design's size a group; the last two columns count everyone.",
	}
	for _, size := range power.Sizes() {
		own, _ := r.Config.Needed(size.F(), r.Target)
		other, _ := r.other().Needed(size.F(), r.Target)
		separate, crossed := own.Total, other.Total
		if r.Config.Test.Crossed() {
			separate, crossed = crossed, separate
		}
		t.Add(view.Text(size.Name), view.Number(size.Omega2), view.Int(own.N), view.Int(separate), view.Int(crossed))
	}
	return t
}

// curve draws power against participants. The axis ends on a round number, so
// that it stays still while the point moves.
func (r PowerResult) curve(reach int) view.Chart {
	most := view.RoundUp(1.25 * float64(reach))
	chart := view.Chart{
		Name: "curve", Title: "Power by number of participants",
		X:      view.Axis{Title: "participants in all", Max: most, Whole: true},
		Y:      view.Axis{Title: "power", Max: 1},
		Guides: []view.Guide{{Label: "0.8", At: power.Recommended}},
	}
	for colour, design := range []power.Config{r.Config, r.other()} {
		s := view.Series{Name: "separate", Colour: colour}
		if design.Test.Crossed() {
			s.Name = "crossed"
		}
		for _, at := range design.Curve(r.Effect.F, int(most), 48) {
			if float64(at.Total) <= most {
				s.Add(float64(at.Total), at.Power)
			}
		}
		chart.Series = append(chart.Series, s)
	}
	here := view.Series{Name: "this study", Style: view.Points}
	here.Add(float64(r.Total), r.Power)
	chart.Series = append(chart.Series, here)
	return chart
}

func (r PowerResult) other() power.Config {
	if other, ok := r.Config.Counterpart(); ok {
		return other
	}
	return r.Config
}
