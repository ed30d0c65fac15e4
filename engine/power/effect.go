package power

import "math"

// Size is one of the conventional effects that Chin (2001) quotes.
type Size struct {
	Name   string
	Omega2 float64
}

// Sizes returns the small, medium and large effects.
func Sizes() []Size { return []Size{{"small", 0.01}, {"medium", 0.06}, {"large", 0.15}} }

// Effect is one effect in three measures, each relative to the spread of
// participants within one condition.
type Effect struct {
	// D is the gap between two conditions in standard deviations: of the
	// differences in a paired design (dz), and otherwise of one condition. With
	// more conditions it is the gap between the extremes, the rest lying midway.
	D float64
	// F is Cohen's f: the standard deviation of the conditions' means over that of one condition.
	F float64
	// Omega2 is the share of variance that the conditions explain: f² / (1 + f²).
	Omega2 float64
}

// dPerF returns d / f for the design.
func (c Config) dPerF() float64 {
	ratio := math.Sqrt(2 * float64(c.Conditions()))
	if c.Test == Paired {
		return ratio / math.Sqrt(2*(1-c.Rho))
	}
	return ratio
}

func (c Config) effectOf(f float64) Effect {
	return Effect{D: f * c.dPerF(), F: f, Omega2: f * f / (1 + f*f)}
}

// statedF returns the effect that the settings give, as f, or NaN.
func (c Config) statedF() float64 {
	switch {
	case !math.IsNaN(c.D):
		return c.D / c.dPerF()
	case !math.IsNaN(c.Omega2):
		return fOfOmega2(c.Omega2)
	}
	return c.F
}

func fOfOmega2(omega2 float64) float64 { return math.Sqrt(omega2 / (1 - omega2)) }
