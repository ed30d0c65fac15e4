package power

import (
	"math"

	"github.com/umeval/umeval/engine/stats"
)

// Test names a design and the test that analyses it.
type Test string

// The designs.
const (
	TwoSample Test = "two-sample"
	Paired    Test = "paired"
	OneWay    Test = "oneway"
	Repeated  Test = "repeated"
)

// Tests returns every design.
func Tests() []Test { return []Test{TwoSample, Paired, OneWay, Repeated} }

// Crossed reports whether each participant is in every condition.
func (t Test) Crossed() bool { return t == Paired || t == Repeated }

// UsesT reports whether the test is a t test, which may be one-sided.
func (t Test) UsesT() bool { return t == TwoSample || t == Paired }

// Conditions returns how many conditions the design compares.
func (c Config) Conditions() int {
	switch c.Test {
	case OneWay:
		return c.Groups
	case Repeated:
		return c.Measurements
	}
	return 2
}

// Total returns how many participants there are with n in each group.
func (c Config) Total(n int) int {
	if c.Test.Crossed() {
		return n
	}
	return n * c.Conditions()
}

// Point is the test as it would be run with one sample size and effect.
type Point struct {
	N, Total      int
	Effect        Effect
	DF1, DF2      float64
	Noncentrality float64 // lambda of an F test; for a t test, its delta squared
	Critical      float64 // of F, or of t for a t test
	Power         float64
}

// at returns the test with n in each group and an effect of Cohen's f.
func (c Config) at(n int, f float64) Point {
	total, k := float64(c.Total(n)), float64(c.Conditions())
	p := Point{N: n, Total: c.Total(n), Effect: c.effectOf(f), DF1: k - 1, DF2: total - k, Noncentrality: f * f * total}
	if c.Test.Crossed() {
		epsilon := 1.0
		if k > 2 {
			epsilon = c.Epsilon
		}
		p.DF1, p.DF2 = (k-1)*epsilon, (total-1)*(k-1)*epsilon
		p.Noncentrality *= k * epsilon / (1 - c.Rho)
	}
	if c.Test.UsesT() && c.Tails == 1 {
		p.Critical = stats.TCritical(2*c.Alpha, p.DF2)
		p.Power = stats.NoncentralTTail(p.Critical, p.DF2, math.Copysign(math.Sqrt(p.Noncentrality), f))
		return p
	}
	p.Critical = stats.FCritical(c.Alpha, p.DF1, p.DF2)
	p.Power = stats.NoncentralFTail(p.Critical, p.DF1, p.DF2, p.Noncentrality)
	if c.Test.UsesT() {
		p.Critical = math.Sqrt(p.Critical)
	}
	return p
}

// Counterpart returns the design that compares the same conditions the other way:
// crossed if this one has separate groups, and with separate groups if it is crossed.
func (c Config) Counterpart() Config {
	k := c.Conditions()
	c.Test = map[Test]Test{TwoSample: Paired, Paired: TwoSample, OneWay: Repeated, Repeated: OneWay}[c.Test]
	c.Groups, c.Measurements = k, k
	return c
}
