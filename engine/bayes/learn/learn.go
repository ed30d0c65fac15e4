// Package learn estimates the tables of a Bayesian network from cases with missing
// values and hidden variables, by EM or APN. The signs of its arcs act as
// qualitative constraints (after Wittig and Jameson 2000), which keep a hidden
// variable meaning what its name says.
package learn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/umeval/umeval/engine/bayes"
	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/model/network"
)

// Method is how the tables are improved.
type Method string

// The methods. With complete data and no signs, EM's first update is the counts plus the prior.
const (
	EM  Method = "em"
	APN Method = "apn"
)

// Start is where learning begins.
type Start string

// The starts.
const (
	Random Start = "random"
	Given  Start = "given" // the network's own tables
)

// The limits on one run.
const (
	MaxRestarts   = 1000
	MaxIterations = 100_000
	maxKeptCells  = 1 << 27 // in the tables of all the fits together
)

// Config says how to learn.
type Config struct {
	Method     Method
	Start      Start
	Restarts   int     // random starts; one is enough for complete data
	Iterations int     // most updates from each start
	Tolerance  float64 // stop once an update gains less than this per case; 0 never stops
	Prior      float64 // pseudo-count in each cell
	Weight     float64 // of the violation, in cases; NaN for a tenth of the cases, 0 to ignore the signs
	Seed       uint64
}

// Default returns the usual settings.
func Default() Config {
	return Config{Method: EM, Start: Random, Restarts: 10, Iterations: 100, Tolerance: 1e-5, Prior: 0.1, Weight: math.NaN(), Seed: 1}
}

// Validate reports a setting that is out of range.
func (c Config) Validate() error {
	switch {
	case c.Method != EM && c.Method != APN:
		return fmt.Errorf("there is no method %q; choose from em, apn", c.Method)
	case c.Start != Random && c.Start != Given:
		return fmt.Errorf("there is no start %q; choose from random, given", c.Start)
	case c.Restarts < 1 || c.Restarts > MaxRestarts:
		return fmt.Errorf("restarts is %d; give from 1 to %d", c.Restarts, MaxRestarts)
	case c.Iterations < 0 || c.Iterations > MaxIterations:
		return fmt.Errorf("iterations is %d; give from 0 to %d", c.Iterations, MaxIterations)
	case !(c.Tolerance >= 0):
		return fmt.Errorf("tolerance is %g; give 0 or more", c.Tolerance)
	case !(c.Prior >= 0 && c.Prior <= 1e9):
		return fmt.Errorf("prior is %g; give a pseudo-count from 0 to 1e9", c.Prior)
	case c.Weight < 0 || c.Weight > 1e12:
		return fmt.Errorf("weight is %g; give from 0 to 1e12, or leave it out", c.Weight)
	}
	return nil
}

// WeightFor returns the weight of the violation beside the log-likelihood of so many cases.
func (c Config) WeightFor(cases int) float64 {
	if math.IsNaN(c.Weight) {
		return float64(cases) / 10
	}
	return c.Weight
}

// Step is the state of a fit after some updates.
type Step struct {
	LogLik    float64
	Violation float64
	Objective float64 // LogLik + Prior Σ log θ − Weight · Violation
	TestLoss  float64 // −log P per held-out case; NaN if there are none
}

// Fit is the course of learning from one start.
type Fit struct {
	Trace     []Step // the first is the start
	Converged bool
	theta     []float64 // at the last step
}

// Last returns the latest step.
func (f Fit) Last() Step { return f.Trace[len(f.Trace)-1] }

// problem is a structure with its training cases.
type problem struct {
	Config
	*bayes.Batch
	test   *bayes.Batch        // may be nil
	signed [][]bayes.Influence // by child
}

func newProblem(batch *bayes.Batch, c Config) (problem, error) {
	n := batch.Network
	p := problem{Config: c, Batch: batch, signed: make([][]bayes.Influence, len(n.Variables))}
	p.Weight = c.WeightFor(len(batch.Cases))
	for v := range n.Variables {
		p.signed[v] = slices.DeleteFunc(bayes.Influences(n, v), func(in bayes.Influence) bool { return in.Sign == network.Unsigned })
	}
	if c.Start == Given || p.IsComplete() {
		p.Restarts = 1
	}
	if len(batch.Cases) == 0 {
		return p, errors.New("there are no cases to learn from; give some")
	} else if p.Restarts*p.Layout.Cells() > maxKeptCells {
		return p, fmt.Errorf("%d restarts of these tables pass the limit of 2^27 cells; use fewer", p.Restarts)
	}
	return p, nil
}

// rows visits each row of the tables, as a range of cells.
func (p problem) rows(visit func(from, to int)) {
	for v := range p.Network.Variables {
		states := len(p.Network.Variables[v].States)
		for from := p.Layout[v]; from < p.Layout[v+1]; from += states {
			visit(from, from+states)
		}
	}
}

// initial returns the tables of a start. Uniform ones would leave a hidden variable unlearned for ever.
func (p problem) initial(start int) []float64 {
	theta := bayes.Parameters(p.Network)
	if p.Start == Random {
		random := parallel.Rand(p.Seed, start)
		for i := range theta {
			if theta[i] = 1; !p.IsComplete() {
				theta[i] = 0.5 + random.ExpFloat64()
			}
		}
		p.rows(func(from, to int) { bayes.Normalize(theta[from:to]) })
	}
	return theta
}

// penalty sums the penalties of one table's signs, as Influence.Penalty does.
func (p problem) penalty(v int, table []float64, rounding float64, gradient []float64) float64 {
	sum := 0.0
	for _, in := range p.signed[v] {
		sum += in.Penalty(table, rounding, -p.Weight, gradient)
	}
	return sum
}

// priorTerm returns Prior Σ log θ.
func (p problem) priorTerm(theta []float64) float64 {
	sum := 0.0
	if p.Prior > 0 {
		for _, x := range theta {
			sum += math.Log(x)
		}
	}
	return p.Prior * sum
}

// fitting is a Fit under way.
type fitting struct {
	problem
	Fit
	report func(Fit)
}

// record adds a step with the given tables.
func (f *fitting) record(ctx context.Context, theta []float64, logLik float64) error {
	if math.IsInf(logLik, -1) {
		return f.Impossible(ctx, theta)
	}
	step := Step{LogLik: logLik, TestLoss: math.NaN()}
	for v := range f.signed {
		step.Violation += f.penalty(v, f.Layout.Table(theta, v), 0, nil)
	}
	step.Objective = logLik + f.priorTerm(theta) - f.Weight*step.Violation
	if f.test != nil {
		testLogLik, err := f.test.Expect(ctx, theta, nil)
		if err != nil {
			return err
		}
		step.TestLoss = -testLogLik / float64(len(f.test.Cases))
	}
	f.Trace, f.theta = append(f.Trace, step), slices.Clone(theta)
	f.report(f.Fit)
	return nil
}

// leastGain is the gain in the objective below which learning has converged.
func (p problem) leastGain() float64 { return p.Tolerance * float64(len(p.Cases)) }

// fit learns from one start, and reports every step.
func (p problem) fit(ctx context.Context, start int, report func(Fit)) (Fit, error) {
	f := &fitting{problem: p, report: report}
	improve := f.em
	if p.Method == APN {
		improve = f.apn
	}
	err := improve(ctx, p.initial(start))
	return f.Fit, err
}

// best returns the position of the fit with the highest objective, among those that have begun.
func best(fits []Fit) int {
	chosen := 0
	for i, f := range fits {
		if f.Trace != nil && (fits[chosen].Trace == nil || f.Last().Objective > fits[chosen].Last().Objective) {
			chosen = i
		}
	}
	return chosen
}

// Tables returns a batch's network with the tables of the best start.
func Tables(ctx context.Context, batch *bayes.Batch, c Config) (*network.Network, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	p, err := newProblem(batch, c)
	if err != nil {
		return nil, err
	}
	fits := make([]Fit, p.Restarts)
	err = parallel.For(ctx, len(fits), func(_, start int) (err error) {
		fits[start], err = p.fit(ctx, start, func(Fit) {})
		return err
	})
	if err != nil {
		return nil, err
	}
	return bayes.WithParameters(batch.Network, fits[best(fits)].theta), nil
}
