// Package power plans a study. Given two of sample size, effect and power, Solve
// finds the third, exactly, from the noncentral distributions. Simulate finds
// power from cell means, by analysing many studies drawn at random.
package power

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/umeval/umeval/engine/stats"
)

// Unknown is what a Plan was solved for.
type Unknown string

// The three unknowns.
const (
	SampleSize     Unknown = "n"
	AchievedPower  Unknown = "power"
	SmallestEffect Unknown = "effect"
)

// Plan is a solved Config.
type Plan struct {
	Point
	Config  Config
	Solved  Unknown
	Target  float64 // the power aimed for
	Assumed bool    // no effect was given, so a medium one was taken
}

// Target returns the power to aim for.
func (c Config) Target() float64 {
	if math.IsNaN(c.Power) {
		return Recommended
	}
	return c.Power
}

// Solve finds what the Config leaves out.
func Solve(c Config) (Plan, error) {
	plan := Plan{Config: c, Target: c.Target(), Assumed: c.N+c.Total == 0 && !c.HasEffect()}
	if plan.Assumed {
		c.Omega2 = Sizes()[1].Omega2
	}
	if err := c.Validate(); err != nil {
		return Plan{}, err
	}
	found := true
	switch s, f := c.statedSample(), c.statedF(); {
	case s.Total == 0:
		plan.Solved = SampleSize
		if plan.Point, found = c.Needed(f, plan.Target); !found {
			return Plan{}, fmt.Errorf("no sample of up to %d a group reaches power %g for this effect; give a larger effect, in the direction tested", MaxN, plan.Target)
		}
	case math.IsNaN(f):
		plan.Solved = SmallestEffect
		if plan.Point, found = c.Detectable(s, plan.Target); !found {
			return Plan{}, fmt.Errorf("with %d participants no effect reaches power %g; give a larger sample", s.Total, plan.Target)
		}
	default:
		plan.Solved, plan.Point = AchievedPower, c.At(s, f)
	}
	return plan, nil
}

// At returns a valid design's test for a sample and an effect of Cohen's f.
func (c Config) At(s Sample, f float64) Point { return c.test(s)(f) }

// Detectable returns the smallest effect that a valid design finds with the
// target power, and whether there is one.
func (c Config) Detectable(s Sample, target float64) (Point, bool) {
	test := c.test(s)
	f := stats.SolveRising(func(f float64) float64 { return test(f).Power - target }, 2/math.Sqrt(float64(s.Total)))
	if math.IsNaN(f) {
		return Point{}, false
	}
	return test(f), true
}

// leastN returns the smallest first group that leaves two in each group and some error to estimate.
func (c Config) leastN() int {
	return 2 + sort.Search(MaxN, func(i int) bool {
		s := c.SampleOf(2 + i)
		return c.errorDF(s) >= 1 && (c.ratio() == nil || slices.Min(c.GroupSizes(s)) >= 2)
	})
}

// Needed returns the least sample that gives a valid design the target power for
// an effect of Cohen's f, and whether there is one.
func (c Config) Needed(f, target float64) (Point, bool) {
	reaches := func(n int) bool { return c.At(c.SampleOf(n), f).Power >= target }
	enough := c.leastN()
	short := enough - 1
	for !reaches(enough) {
		if enough >= MaxN {
			return Point{}, false
		}
		short, enough = enough, min(8*enough, MaxN)
	}
	n := short + 1 + sort.Search(enough-short-1, func(i int) bool { return reaches(short + 1 + i) })
	return c.At(c.SampleOf(n), f), true
}

// Curve returns a valid design's power for an effect of Cohen's f, at the samples of Spread.
func (c Config) Curve(f float64, maxTotal, points int) []Point {
	var curve []Point
	for _, s := range c.Spread(maxTotal, points) {
		curve = append(curve, c.At(s, f))
	}
	return curve
}

// Spread returns up to the given number of samples with at most maxTotal participants.
// They lie closest together at the small end, where a power curve is steepest.
func (c Config) Spread(maxTotal, points int) []Sample {
	least := c.leastN()
	span := sort.Search(MaxN, func(i int) bool { return c.SampleOf(least+i+1).Total > maxTotal })
	var samples []Sample
	for i := range points {
		share := float64(i) / float64(cmp.Or(points-1, 1))
		if s := c.SampleOf(least + int(math.Round(float64(span)*share*share))); s.Total <= maxTotal {
			samples = append(samples, s)
		}
	}
	return slices.Compact(samples)
}
