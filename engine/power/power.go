// Package power plans a study: given two of sample size, effect and power, it
// solves for the third, exactly, from the noncentral t and F distributions.
package power

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/umeval/umeval/engine/stats"
)

// Recommended is the power that Chin asks of every study.
const Recommended = 0.8

// The limits of a plan.
const (
	MaxN          = 100_000_000
	MaxConditions = 10_000
)

// Config describes a planned study. Of N, the effect and Power, what is left
// out (0 for N, NaN for the others) is solved for. If two are left out, power is
// Recommended; if the size and the effect are, the effect is medium.
type Config struct {
	Test         Test
	N            int     // in each group; in a crossed design, in all
	D, F, Omega2 float64 // the effect, in at most one of the measures of Effect
	Power        float64
	Alpha        float64
	Tails        int     // of a t test; 1 tests for a positive effect only
	Groups       int     // of a one-way design
	Measurements int     // of each participant in a repeated design
	Rho          float64 // correlation between a participant's measurements
	Epsilon      float64 // sphericity of a repeated design: 1 if it holds
}

// Default returns a two-sample design with everything left to solve.
func Default() Config {
	none := math.NaN()
	return Config{Test: TwoSample, D: none, F: none, Omega2: none, Power: none, Alpha: 0.05, Tails: 2, Groups: 3, Measurements: 3, Rho: 0.5, Epsilon: 1}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	k := c.Conditions()
	switch {
	case !slices.Contains(Tests(), c.Test):
		return fmt.Errorf("there is no test %q", c.Test)
	case !(c.Alpha >= 1e-12 && c.Alpha < 0.5):
		return fmt.Errorf("alpha is %g; it must be from 1e-12 to below 0.5, and is usually 0.05", c.Alpha)
	case c.Power <= c.Alpha || c.Power >= 1:
		return fmt.Errorf("power is %g; it must lie between alpha and 1, and is usually 0.8", c.Power)
	case c.N != 0 && (c.N < 2 || c.N > MaxN):
		return fmt.Errorf("n is %d; it must be from 2 to %d", c.N, MaxN)
	case c.Tails != 1 && c.Tails != 2:
		return fmt.Errorf("tails is %d; it must be 1 or 2", c.Tails)
	case k < 2 || k > MaxConditions:
		return fmt.Errorf("the design has %d condition(s); give from 2 to %d groups or measurements", k, MaxConditions)
	case !(c.Rho < 1 && c.Rho > -1/float64(k-1)):
		return fmt.Errorf("rho is %g; with %d conditions it must lie between %.3g and 1", c.Rho, k, -1/float64(k-1))
	case k > 2 && !(c.Epsilon <= 1 && c.Epsilon >= 1/float64(k-1)):
		return fmt.Errorf("epsilon is %g; with %d measurements it must be from %.3g to 1", c.Epsilon, k, 1/float64(k-1))
	case len(stats.Present([]float64{c.D, c.F, c.Omega2})) > 1:
		return errors.New("the effect is given twice; give one of d, f and omega2")
	case c.F < 0 || c.Omega2 < 0 || c.Omega2 >= 1 || math.Abs(c.statedF()) > 1e6:
		return errors.New("the effect is out of range; f cannot be negative, and omega2 is a share from 0 to below 1")
	case c.N != 0 && !math.IsNaN(c.statedF()) && !math.IsNaN(c.Power):
		return errors.New("n, the effect and power are all given; leave out the one to solve for")
	}
	return nil
}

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

// Solve finds what the Config leaves out.
func Solve(c Config) (Plan, error) {
	if err := c.Validate(); err != nil {
		return Plan{}, err
	}
	plan, n, f := Plan{Config: c, Target: c.Power}, c.N, c.statedF()
	if math.IsNaN(plan.Target) {
		plan.Target = Recommended
	}
	switch {
	case n == 0:
		if plan.Assumed = math.IsNaN(f); plan.Assumed {
			f = fOfOmega2(Sizes()[1].Omega2)
		}
		if plan.Solved, n = SampleSize, c.sizeFor(f, plan.Target); n == 0 {
			return Plan{}, fmt.Errorf("no sample of up to %d a group reaches power %g for this effect; give a larger effect, in the direction tested", MaxN, plan.Target)
		}
	case math.IsNaN(f):
		plan.Solved = SmallestEffect
		f = stats.SolveRising(func(f float64) float64 { return c.at(n, f).Power - plan.Target }, 1/math.Sqrt(float64(n)))
	default:
		plan.Solved = AchievedPower
	}
	plan.Point = c.at(n, f)
	return plan, nil
}

// sizeFor returns the least n that reaches the target, or 0 if none up to MaxN does.
func (c Config) sizeFor(f, target float64) int {
	reaches := func(n int) bool { return c.at(n, f).Power >= target }
	short, enough := 1, 2
	for !reaches(enough) {
		if enough == MaxN {
			return 0
		}
		short, enough = enough, min(4*enough, MaxN)
	}
	return short + 1 + sort.Search(enough-short-1, func(i int) bool { return reaches(short + 1 + i) })
}

// Needed returns the least sample that gives a design the target power for an
// effect of Cohen's f, and whether there is one.
func (c Config) Needed(f, target float64) (Point, bool) {
	if n := c.sizeFor(f, target); n > 0 {
		return c.at(n, f), true
	}
	return Point{}, false
}

// NeededFor is Needed for one of the conventional Sizes.
func (c Config) NeededFor(size Size, target float64) (Point, bool) {
	return c.Needed(fOfOmega2(size.Omega2), target)
}

// Curve returns a design's power for an effect of Cohen's f, at up to the given
// number of sample sizes with at most maxTotal participants. They lie closest
// together at the small end, where the curve is steepest.
func (c Config) Curve(f float64, maxTotal, points int) []Point {
	var curve []Point
	span, previous := float64(maxTotal/c.Total(1)-2), 0
	for i := range points {
		share := float64(i) / float64(points-1)
		if n := 2 + int(math.Round(span*share*share)); n > previous {
			curve, previous = append(curve, c.at(n, f)), n
		}
	}
	return curve
}
