// Package simulate evaluates user models on avatars, after Berkovsky and
// colleagues. An avatar with fixed ratings visits a catalogue; a learner builds a
// model from those ratings, beginning from each of several starts; and each model
// is scored by its likeness to the avatar's gold standard and by how it ranks
// items that the visit never shows.
package simulate

import (
	"fmt"
	"math"
	"slices"
)

// Start is a way to begin a user model.
type Start string

// The starts. All but Empty have the same length.
const (
	Mediated   Start = "mediated"   // from the avatar's own history in the source domain
	Random     Start = "random"     // random weights
	Empty      Start = "empty"      // nothing known
	Mismatched Start = "mismatched" // from another avatar's history
	Population Start = "population" // the mean gold standard of the other avatars
)

const maxStarts = 5

// Starts returns every start.
func Starts() []Start { return []Start{Mediated, Random, Empty, Mismatched, Population} }

// Measure is one score of a model at one step.
type Measure int

// The measures.
const (
	Cosine      Measure = iota // to the gold standard
	NDCG                       // of the held-out items' top K
	Precision                  // the share of that top K that the avatar likes
	Recall                     // the share of the held-out items it likes that are in the top K
	Agreement                  // for a model with no vector: the correlation of its scores with its long run's
	Experienced                // when the model chooses what is shown: the mean rating so far
	measures
)

func (m Measure) String() string {
	return [...]string{"cosine", "ndcg", "precision", "recall", "agreement", "experienced"}[m]
}

// The choices of Config's settings.
const (
	ClosedForm = "closed"
	LongRun    = "run"

	Gaussian = "gaussian"
	Uniform  = "uniform"

	Plain    = "plain"
	Contrast = "contrast"

	AtRandom   = "random"
	GuideShows = "guide"
)

// The limits of a simulation.
const (
	MaxSteps   = 10_000_000
	MaxRepeats = 10_000
	MaxVisits  = 1e7 // avatars x repeats x learners
	// MaxWork bounds the steps of all visits and long runs. When the guide
	// chooses, each step counts once for every item that it ranks.
	MaxWork = 2e10
)

// Config is a simulation's settings.
type Config struct {
	Steps   int // presentations shown in a visit
	Repeats int // visits of each avatar
	Seed    uint64
	Policy  string // who chooses the presentations: AtRandom or GuideShows

	Learners []Rule  // empty for Rocchio, or OwnMean if the avatars are real people
	Decay    float64 // the share of its model that Decaying forgets each step
	Folds    int     // of users, for a Fitter
	Workers  int     // learners at work at once; 0 for one a core

	StartLength float64 // 1 is the weight of one top rating
	Random      string  // Gaussian or Uniform weights
	Mediator    string  // Plain or Contrast
	TripLength  int     // the cases of each history that are used; 0 for all
	AfterSteps  int     // presentations seen in the earlier exhibition, if there is one

	Noise float64 // standard deviation added to each rating given
	Drift float64 // how far, from 0 to 1, taste moves to another avatar's during the visit

	Gold      string // ClosedForm or LongRun
	GoldSteps int    // of a long run
	Holdout   float64
	K         int
	Liked     float64 // the least rating that counts as liked; NaN for any above the avatar's centre
	Threshold float64 // the cosine whose first step is reported
	Headline  Headline

	// For an animation; neither changes a figure at the Reported steps.
	Fine    bool // measure at many more steps, unless that would take long
	Stories bool // keep each avatar's Story
}

// Headline is the one contrast, fixed beforehand, on which the verdict rests.
// Empty names mean mediated against mismatched in nDCG, or the nearest that the run has.
type Headline struct {
	Start, Against Start
	Measure        string
	Step           int
}

// Default returns the recommended settings.
func Default() Config {
	return Config{
		Steps: 100, Repeats: 10, Seed: 1, Policy: AtRandom, Decay: 0.01, Folds: 5,
		StartLength: 1, Random: Gaussian, Mediator: Plain, AfterSteps: 20,
		Gold: ClosedForm, GoldSteps: 25_000, Holdout: 0.2, K: 10, Liked: math.NaN(), Threshold: 0.5,
	}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	for _, s := range []struct {
		name               string
		value, least, most float64
	}{
		{"steps", float64(c.Steps), 0, MaxSteps}, {"repeats", float64(c.Repeats), 1, MaxRepeats},
		{"decay", c.Decay, 0, 0.99}, {"folds", float64(c.Folds), 2, 1000}, {"start-length", c.StartLength, 1e-6, 1e6},
		{"trip-length", float64(c.TripLength), 0, MaxSteps}, {"after-steps", float64(c.AfterSteps), 0, 10_000},
		{"noise", c.Noise, 0, 1e6}, {"drift", c.Drift, 0, 1}, {"gold-steps", float64(c.GoldSteps), 1, MaxSteps},
		{"holdout", c.Holdout, 0, 0.9}, {"k", float64(c.K), 1, 10_000}, {"threshold", c.Threshold, 0.01, 1},
		{"headline-step", float64(c.Headline.Step), 0, float64(max(c.Steps, 0))},
	} {
		if !(s.least <= s.value && s.value <= s.most) {
			return fmt.Errorf("%s is %.10g; it must be from %.10g to %.10g", s.name, s.value, s.least, s.most)
		}
	}
	for i, rule := range c.Learners {
		if !slices.Contains(Rules(), rule) || slices.Contains(c.Learners[:i], rule) {
			return fmt.Errorf("learner %q is unknown or given twice; name each once, from %v", rule, Rules())
		}
	}
	return nil
}

// Reported returns the steps that tables and tests cover: 0, 1, 2, 5, 10, 20, 50 ...,
// the headline's, and the last.
func (c Config) Reported() []int {
	steps := []int{0, c.Headline.Step, c.Steps}
	for power := 1; power < c.Steps; power *= 10 {
		steps = append(steps, power, min(2*power, c.Steps), min(5*power, c.Steps))
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// measured returns the steps at which models are scored, given how many items all the avatars hold out.
func (c Config) measured(avatars, held int) []int {
	const mostAvatars, mostScores = 5000, 1e6 // past which fine steps cost more than a few seconds, or much memory
	fine := c.Fine && avatars <= mostAvatars && held*c.Repeats <= mostScores
	steps := c.Reported()
	for step := 0; fine && step < c.Steps; step += max(1, step/25) {
		steps = append(steps, step)
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}
