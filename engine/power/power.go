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
	var found bool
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
	test, guess := c.test(s), stats.TCritical(c.Alpha, float64(c.errorDF(s)))/math.Sqrt(float64(s.Total)*c.gain())
	f := stats.SolveRising(func(f float64) float64 {
		if gap := test(f).Power - target; math.Abs(gap) > 1e-9*(1-target) {
			return gap
		}
		return 0 // any closer is rounding error
	}, guess)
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
	s, found := c.least(c.guess(f, target), func(s Sample) bool { return c.At(s, f).Power >= target })
	if !found {
		return Point{}, false
	}
	return c.At(s, f), true
}

// guess returns an n near the one needed, in a few secant steps: as a normal
// deviate, power is almost linear in the square root of n.
func (c Config) guess(f, target float64) int {
	least, goal := float64(c.leastN()), stats.NormalCritical(target)
	within := func(n float64) float64 { return math.Round(max(least, min(n, MaxN))) }
	gap := func(n float64) float64 {
		return stats.NormalCritical(max(1e-15, min(c.At(c.SampleOf(int(n)), f).Power, 1-1e-15))) - goal
	}
	z := stats.NormalCritical(c.Alpha/2) - goal
	n := within(z * z / (f * f * c.gain() * float64(c.SampleOf(100).Total) / 100))
	before := within(n / 2)
	for step, gapBefore := 0, gap(before); step < 8 && math.Abs(n-before) > 1; step++ {
		now := gap(n)
		if now == gapBefore {
			break
		}
		root := math.Sqrt(n) - now*(math.Sqrt(n)-math.Sqrt(before))/(now-gapBefore)
		n, before, gapBefore = within(root*math.Abs(root)), n, now
	}
	return int(n)
}

// least returns the smallest sample that is enough, and whether there is one.
// It strides out from a guess of n until it has passed that sample, and then bisects.
func (c Config) least(guess int, enough func(Sample) bool) (Sample, bool) {
	short, ample := c.leastN()-1, MaxN+1
	for n, stride := max(guess, short+1), 1; short < n && n < ample; stride *= 4 {
		if enough(c.SampleOf(n)) {
			ample, n = n, n-stride
		} else {
			short, n = n, n+stride
		}
	}
	n := short + 1 + sort.Search(ample-short-1, func(i int) bool { return enough(c.SampleOf(short + 1 + i)) })
	return c.SampleOf(n), n <= MaxN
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
