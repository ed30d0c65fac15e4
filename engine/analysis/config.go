package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/umeval/umeval/engine/anova"
	"github.com/umeval/umeval/engine/power"
)

// Alpha is the level of every test; intervals cover 1 - Alpha.
const Alpha = 0.05

// The limits of an analysis.
const (
	MaxFactors      = 6
	MaxCovariates   = 20
	MaxGroups       = 500    // combinations of the between factors
	MaxMeasurements = 200    // combinations of the within factors
	MaxCells        = 10_000 // combinations of all factors
	MaxCompared     = 30     // levels of a factor whose pairs are listed
	MaxPermutations = 100_000_000
)

// Method is a family of tests.
type Method string

// The methods.
const (
	Auto        Method = "auto"
	Classical   Method = "classical" // Student's t and the F of the ANOVA table
	Ranks       Method = "ranks"
	Permutation Method = "permutation"
	Mixed       Method = "mixed" // keeps participants who lack some conditions
)

// Methods returns every Method.
func Methods() []Method { return []Method{Auto, Classical, Ranks, Permutation, Mixed} }

// Correction is how an F of repeated measures allows for a lack of sphericity.
type Correction string

// The corrections.
const (
	GreenhouseGeisser Correction = "greenhouse-geisser"
	HuynhFeldt        Correction = "huynh-feldt"
	Uncorrected       Correction = "none"
)

// Corrections returns every Correction.
func Corrections() []Correction { return []Correction{GreenhouseGeisser, HuynhFeldt, Uncorrected} }

// PostHoc is how the comparisons of a factor's levels allow for their number.
type PostHoc string

// The post-hoc procedures.
const (
	Tukey       PostHoc = "tukey"
	GamesHowell PostHoc = "games-howell"
	Holm        PostHoc = "holm"
)

// PostHocs returns every PostHoc, after the empty one, which suits the test.
func PostHocs() []PostHoc { return []PostHoc{"", Tukey, GamesHowell, Holm} }

// Direction is the way in which an outcome improves.
type Direction string

// The directions.
const (
	Higher Direction = "higher"
	Lower  Direction = "lower"
)

// Config says how to analyse a study. What is empty or NaN is chosen to suit the design.
type Config struct {
	Method       Method
	Treatment    string    // the factor whose effect is in question
	Control      string    // its level with which the others are compared
	Better       Direction // by default higher; lower with Log, or for an outcome named as a time or errors
	Log          bool      // analyse the outcome's logarithm, and report ratios
	Type         anova.SumOfSquares
	Additive     bool // leave out the interactions among between factors
	Sphericity   Correction
	PostHoc      PostHoc
	Omega2       float64     // the effect stated beforehand, for which power is reported
	Plan         *power.Plan // gives that effect if Omega2 does not, and the designs correspond
	Margin       float64     // the least difference that matters, for the equivalence test; a ratio with Log
	Permutations int
	Seed         uint64
}

// Default returns the settings that a reviewer would expect.
func Default() Config {
	return Config{Method: Auto, Type: anova.TypeIII, Sphericity: GreenhouseGeisser, Omega2: math.NaN(), Margin: math.NaN(), Permutations: 100_000, Seed: 1}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	switch {
	case !slices.Contains(Methods(), c.Method) || !slices.Contains(Corrections(), c.Sphericity) || !slices.Contains(PostHocs(), c.PostHoc):
		return fmt.Errorf("the test %q, correction %q or post-hoc procedure %q is unknown", c.Method, c.Sphericity, c.PostHoc)
	case c.Better != "" && c.Better != Higher && c.Better != Lower:
		return fmt.Errorf("better is %q; it must be higher or lower", c.Better)
	case c.Type < anova.TypeI || c.Type > anova.TypeIII:
		return fmt.Errorf("type is %d; the sums of squares are of type 1, 2 or 3", c.Type)
	case c.Omega2 <= 0 || c.Omega2 >= 1:
		return fmt.Errorf("omega2 is %g; it is a share between 0 and 1, such as 0.06", c.Omega2)
	case c.Margin <= 0:
		return fmt.Errorf("the margin is %g; give the least difference that matters, above 0", c.Margin)
	case c.Log && c.Margin <= 1:
		return fmt.Errorf("the margin is %g; on the log scale it is a ratio above 1, such as 1.1 for 10%%", c.Margin)
	case c.Permutations < 100 || c.Permutations > MaxPermutations:
		return fmt.Errorf("permutations is %d; it must be from 100 to %d", c.Permutations, MaxPermutations)
	}
	return nil
}
