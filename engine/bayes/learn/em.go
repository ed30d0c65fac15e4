package learn

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/engine/bayes"
)

// The gradient steps of a penalised M-step. Their length falls as 1/t, so the
// last update, whose tables are the answer, takes many more.
const (
	roughSteps = 20
	fineSteps  = 400
)

// em alternates expected counts with the tables that suit them best. No update lowers the objective.
func (f *fitting) em(ctx context.Context, theta []float64) error {
	counts := make([]float64, len(theta))
	constrained := f.Weight > 0 && f.Network.HasSigns()
	for iteration, fine := 0, false; ; iteration++ {
		logLik, err := f.Expect(ctx, theta, counts)
		if err == nil {
			err = f.record(ctx, theta, logLik)
		}
		if err != nil {
			return err
		}
		stalled := iteration > 0 && f.Tolerance > 0 && f.Last().Objective-f.Trace[iteration-1].Objective < f.leastGain()
		solved := iteration > 0 && f.IsComplete() && !constrained
		if f.Converged = solved || stalled && (fine || !constrained); iteration == f.Iterations || f.Converged && f.Tolerance > 0 {
			return nil
		}
		steps := roughSteps
		if fine = stalled || iteration == f.Iterations-1; fine {
			steps = fineSteps
		}
		floats.AddConst(f.Prior, counts)
		for v := range f.signed {
			f.maximise(ctx, v, f.Layout.Table(counts, v), f.Layout.Table(theta, v), steps)
		}
	}
}

// maximise is the M-step for one table: it raises Q = Σ counts log θ − Weight · violation.
func (p problem) maximise(ctx context.Context, v int, counts, table []float64, steps int) {
	states := len(p.Network.Variables[v].States)
	trial := slices.Clone(counts)
	for row := range slices.Chunk(trial, states) {
		bayes.Normalize(row)
	}
	if p.Weight == 0 || p.penalty(v, trial, 0, nil) == 0 {
		copy(table, trial)
		return
	}
	pull := make([]float64, len(table)) // −Weight ∂violation/∂θ at the last table judged
	judge := func(candidate []float64) float64 {
		clear(pull)
		return bayes.LogLikelihood(counts, candidate) - p.Weight*p.penalty(v, candidate, 0, pull)
	}
	highest := judge(table)
	if q := judge(trial); q > highest {
		highest = q
		copy(table, trial)
	}
	for i, x := range table {
		trial[i] = max(x, 1e-6) // a zero could never grow
	}
	judge(trial)
	for t := 1; t <= steps && ctx.Err() == nil; t++ {
		for at := 0; at < len(table); at += states {
			climb(trial[at:at+states], counts[at:at+states], pull[at:at+states], p.Weight, 1/float64(t))
		}
		if q := judge(trial); q > highest {
			highest = q
			copy(table, trial)
		}
	}
}

// climb takes one exponentiated-gradient step, which keeps a row a distribution. It overwrites pull.
func climb(row, counts, pull []float64, weight, length float64) {
	scale, mean := floats.Sum(counts)+weight, 0.0
	for k, x := range row {
		pull[k] = (counts[k]/x + pull[k]) / scale
		mean += x * pull[k]
	}
	for k := range row {
		x := length * max(-1, min(1, pull[k]-mean))
		row[k] *= (2 + x) / (2 - x) // as good as exp(x) for a step, and far cheaper
	}
	bayes.Normalize(row)
}
