package simulate

import (
	"fmt"
	"slices"
)

// CheckWork refuses settings that are too much to run, one after another, with so many models of the user's own.
func CheckWork(w *World, own int, runs ...Config) error {
	avatars, ratings := float64(len(w.Avatars)), 0.0
	if slices.ContainsFunc(runs, func(c Config) bool { return c.Policy == GuideShows }) {
		for _, a := range w.Avatars {
			ratings += float64(len(a.Ratings()))
		}
	}
	var visits, steps, longRuns float64
	for _, c := range runs {
		learners := float64(own + max(len(c.Learners), 1))
		visits = max(visits, avatars*float64(c.Repeats)*learners)
		perStep := avatars
		if c.Policy == GuideShows {
			perStep = ratings
		}
		// Making a visit's starts takes about as long as a step for each term.
		steps += (float64(c.Steps)*perStep + float64(len(w.Space.Terms))*avatars) * float64(c.Repeats) * learners
		byRun := float64(own) // any may turn out to have no vector
		if c.Gold == LongRun {
			byRun = learners
		} else if slices.Contains(c.Learners, OthersMean) {
			byRun++
		}
		longRuns += byRun * avatars * float64(c.GoldSteps)
	}
	remedy := "lower --steps or --repeats"
	if longRuns > steps {
		remedy = "lower --gold-steps"
	}
	if len(runs) > 1 {
		remedy += ", or sweep fewer values"
	}
	switch {
	case visits > MaxVisits:
		return fmt.Errorf("avatars x repeats x learners comes to %.3g visits, past the limit of %.3g; lower --repeats", visits, MaxVisits)
	case steps+longRuns > MaxWork:
		return fmt.Errorf("the work comes to %.3g steps, past the limit of %.3g; %s", steps+longRuns, MaxWork, remedy)
	}
	return nil
}
