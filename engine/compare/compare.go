// Package compare tests whether systems differ, from their values on the same
// units: topics, queries or users.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/umeval/umeval/engine/power"
	"github.com/umeval/umeval/engine/stats"
	"github.com/umeval/umeval/model/source"
)

// Test names a two-sided paired test.
type Test string

// The tests.
const (
	T             Test = "t"
	Wilcoxon      Test = "wilcoxon"
	Randomisation Test = "randomisation"
	Bootstrap     Test = "bootstrap"
)

// Tests returns every test, the default first.
func Tests() []Test { return []Test{T, Wilcoxon, Randomisation, Bootstrap} }

// Resamples reports whether the test draws at random.
func (t Test) Resamples() bool { return t == Randomisation || t == Bootstrap }

// Title returns the test's name as a paper would give it.
func (t Test) Title() string {
	return map[Test]string{
		T: "paired t test", Wilcoxon: "Wilcoxon signed-rank test", Randomisation: "paired randomisation test", Bootstrap: "studentised bootstrap test",
	}[t]
}

// Interval names the interval of the mean difference that stands beside the test.
func (t Test) Interval() string {
	switch t {
	case T:
		return "95% interval"
	case Bootstrap:
		return "95% bootstrap interval"
	}
	return "95% Student's t interval" // the test has none of its own
}

// Correction names a way to allow for the number of tests.
type Correction string

// The corrections.
const (
	Holm       Correction = "holm"
	Bonferroni Correction = "bonferroni"
	None       Correction = "none"
)

// Corrections returns every correction, the default first.
func Corrections() []Correction { return []Correction{Holm, Bonferroni, None} }

// Adjust corrects p-values for their number. A NaN is no test.
func (c Correction) Adjust(ps []float64) []float64 {
	if c == Holm {
		return stats.Holm(ps)
	}
	adjusted, tests := slices.Clone(ps), float64(len(stats.Present(ps)))
	if c == Bonferroni {
		for i, p := range ps {
			adjusted[i] = min(1, p*tests)
		}
	}
	return adjusted
}

// The limits on the resamples of one test.
const (
	MinResamples = 100
	MaxResamples = 10_000_000
)

// Config says how systems are compared.
type Config struct {
	Test       Test
	Correction Correction
	Baseline   string // the system that each other one is set against; empty for all pairs
	Alpha      float64
	Resamples  int
	Seed       uint64
}

// Default returns paired t tests of all pairs, with Holm's correction.
func Default() Config {
	return Config{Test: T, Correction: Holm, Alpha: 0.05, Resamples: 10_000, Seed: 1}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	switch {
	case !slices.Contains(Tests(), c.Test):
		return fmt.Errorf("there is no test %q", c.Test)
	case !slices.Contains(Corrections(), c.Correction):
		return fmt.Errorf("there is no correction %q", c.Correction)
	case !(c.Alpha >= 1e-12 && c.Alpha < 0.5):
		return fmt.Errorf("alpha is %g; it must be from 1e-12 to below 0.5, and is usually 0.05", c.Alpha)
	case c.Resamples < MinResamples || c.Resamples > MaxResamples:
		return fmt.Errorf("resamples is %d; it must be from %d to %d", c.Resamples, MinResamples, MaxResamples)
	}
	return nil
}

// System is a name with a value for each unit, NaN where it has none.
type System struct {
	Name   string
	Values []float64
}

// Pair is the comparison of two systems on the units that both have.
type Pair struct {
	A, B         string
	MeanA, MeanB float64
	// Estimate is the mean of A - B. Its interval is the bootstrap's under that test, and otherwise Student's.
	stats.Estimate
	P, Adjusted        float64
	Lean               float64 // above 0 if the test favours A. Wilcoxon's ranks can lean against the mean
	Effect             float64 // Cohen's dz: the mean difference over the differences' standard deviation
	Wins, Ties, Losses int     // of A
}

// Systems compares every pair of systems, or each with the baseline, and corrects for the number of pairs.
func Systems(ctx context.Context, systems []System, c Config) ([]Pair, error) {
	names := make([]string, len(systems))
	for i, s := range systems {
		names[i] = s.Name
	}
	baseline := slices.Index(names, c.Baseline)
	if len(systems) < 2 {
		return nil, errors.New("there is nothing to compare; give at least two systems")
	} else if c.Baseline != "" && baseline < 0 {
		return nil, fmt.Errorf("there is no baseline %q; %s", c.Baseline, source.Suggest(c.Baseline, names))
	}
	var pairs []Pair
	for a := range systems {
		for b := range systems {
			if c.Baseline == "" && a < b || c.Baseline != "" && b == baseline && a != b {
				pair, err := Two(ctx, systems[a], systems[b], c)
				if err != nil {
					return nil, err
				}
				pairs = append(pairs, pair)
			}
		}
	}
	ps := make([]float64, len(pairs))
	for i, pair := range pairs {
		ps[i] = pair.P
	}
	for i, p := range c.Correction.Adjust(ps) {
		pairs[i].Adjusted = p
	}
	return pairs, nil
}

// Two compares two systems, with no correction. With fewer than two units, p is undefined.
func Two(ctx context.Context, a, b System, c Config) (Pair, error) {
	if err := c.Validate(); err != nil {
		return Pair{}, err
	} else if len(a.Values) != len(b.Values) {
		return Pair{}, fmt.Errorf("%s has %d values and %s has %d; give one for each unit", a.Name, len(a.Values), b.Name, len(b.Values))
	}
	x, y := stats.CompletePairs(a.Values, b.Values)
	differences := stats.Differences(x, y)
	test, err := stats.Mean(differences), ctx.Err()
	pair := Pair{A: a.Name, B: b.Name, MeanA: stats.Average(x), MeanB: stats.Average(y), Lean: test.Value, Effect: test.T / math.Sqrt(float64(test.N))}
	switch {
	case test.N < 2:
		test.P = math.NaN()
	case c.Test == Wilcoxon:
		ranks := stats.Wilcoxon(differences)
		test.P, pair.Lean = ranks.P, cmp.Or(ranks.RankBiserial, pair.Lean)
	case c.Test == Randomisation:
		test.P, _, err = stats.SignFlip(ctx, differences, c.Resamples, c.Seed)
	case c.Test == Bootstrap:
		test, err = stats.BootstrapMean(ctx, differences, c.Resamples, c.Seed)
	}
	pair.Estimate, pair.P, pair.Adjusted = test.Estimate, test.P, test.P
	for _, d := range differences {
		if d > 0 {
			pair.Wins++
		} else if d < 0 {
			pair.Losses++
		}
	}
	pair.Ties = len(differences) - pair.Wins - pair.Losses
	return pair, err
}

// Needed returns how many units a paired t test needs to find an effect of the pair's
// size with the recommended power, or NaN if no practical number would.
func (p Pair) Needed(alpha float64) float64 {
	design := power.Default()
	design.Test, design.Alpha, design.D = power.Paired, alpha, min(math.Abs(p.Effect), 1e3)
	if design.D > 0 {
		if plan, err := power.Solve(design); err == nil {
			return float64(plan.N)
		}
	}
	return math.NaN()
}

// IsSplit reports whether the test favours the system with the lower mean.
func (p Pair) IsSplit() bool { return p.Lean*p.Value < 0 }

// FavouredFirst returns the same comparison with the system that the test favours as A.
func (p Pair) FavouredFirst() Pair {
	if p.Lean < 0 {
		return p.reversed()
	}
	return p
}

// From returns the same comparison with the named system as A.
func (p Pair) From(name string) Pair {
	if p.A != name {
		return p.reversed()
	}
	return p
}

func (p Pair) reversed() Pair {
	p.A, p.B, p.MeanA, p.MeanB, p.Wins, p.Losses = p.B, p.A, p.MeanB, p.MeanA, p.Losses, p.Wins
	p.Value, p.Lo, p.Hi, p.Effect, p.Lean = -p.Value, -p.Hi, -p.Lo, -p.Effect, -p.Lean
	return p
}
