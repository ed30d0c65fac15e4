// Package users summarises what was measured of each user, after Al-Maskari and
// colleagues: means by task, and which measures go together.
package users

import (
	"context"
	"slices"

	"github.com/umeval/umeval/engine/stats"
	"github.com/umeval/umeval/model/peruser"
)

// FName is the name of the measure that WithF adds.
const FName = "F"

// WithF returns the study with F, the harmonic mean of precision and recall,
// after the later of the two. It adds nothing if either is absent or F is present.
func WithF(s *peruser.Study) *peruser.Study {
	precision, recall := s.Measure(s.Columns.Precision), s.Measure(s.Columns.Recall)
	if precision == nil || recall == nil || s.Measure(FName) != nil {
		return s
	}
	f := peruser.Measure{Name: FName, Values: make([]float64, len(s.Users))}
	for row, p := range precision.Values {
		if r := recall.Values[row]; p+r != 0 {
			f.Values[row] = 2 * p * r / (p + r)
		}
	}
	at := 1 + max(slices.Index(s.Names(), precision.Name), slices.Index(s.Names(), recall.Name))
	with := *s
	with.Measures = slices.Insert(slices.Clone(s.Measures), at, f)
	return &with
}

// Mean is one measure's mean over the users of one task.
type Mean struct {
	Task, Measure string
	stats.Estimate
}

// Correlation is Pearson's r between two measures over the users of one task.
type Correlation struct {
	Task, X, Y string
	stats.Correlation
	Adjusted float64 // p, with Holm's correction for all the correlations
}

// Summary describes a study.
type Summary struct {
	Means        []Mean
	Correlations []Correlation
}

// Summarize returns every measure's mean and every pair's correlation, by task.
// F is left out of the pairs: it is made of precision and recall, so it would
// only repeat their tests and stiffen the correction.
func Summarize(ctx context.Context, s *peruser.Study) (Summary, error) {
	var summary Summary
	var ps []float64
	for _, task := range s.TaskOrder {
		measures := s.OnTask(task).Measures
		for i, x := range measures {
			if err := ctx.Err(); err != nil {
				return Summary{}, err
			}
			summary.Means = append(summary.Means, Mean{task, x.Name, stats.Mean(x.Values).Estimate})
			for _, y := range measures[i+1:] {
				if x.Name != FName && y.Name != FName {
					c := Correlation{Task: task, X: x.Name, Y: y.Name, Correlation: stats.Pearson(x.Values, y.Values)}
					summary.Correlations, ps = append(summary.Correlations, c), append(ps, c.P)
				}
			}
		}
	}
	for i, p := range stats.Holm(ps) {
		summary.Correlations[i].Adjusted = p
	}
	return summary, nil
}
