package structure

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/umeval/umeval/engine/bayes"
	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/engine/stats"
	"github.com/umeval/umeval/model/network"
)

// Trial says how to test a search on held-out users.
type Trial struct {
	Folds   int     // by user, or 0 for no test
	Relearn int     // search again after each so many of a held-out user's cases, or 0
	Trust   float64 // how many of that user's cases the general network is worth
}

// DefaultTrial returns the usual settings, which test nothing.
func DefaultTrial() Trial { return Trial{Trust: 50} }

// Result is a search on all the users, with its test. Losses are −log P per case.
type Result struct {
	Found
	Folds, Done int
	Held        []Held // by user; NaN until their fold is done

	FixedLoss, LearnedLoss float64
	Gain                   stats.TTest // fixed minus learned, over users
	// Support is the share of the finished folds that joined two variables, in either direction.
	Support map[[2]int]float64
}

// Held is how the structures of a fold did on one of its held-out users.
type Held struct {
	Fixed, Learned float64
	Relearning     Relearning
}

// Run searches, and compares the learned structure with the starting one by
// cross-validation (Wittig's Figure 5). It passes partial results to publish, which may be nil.
func Run(ctx context.Context, start *network.Network, users []network.User, c Config, t Trial, publish func(Result)) (r Result, err error) {
	var folds bayes.Folds
	switch {
	case t.Relearn < 0:
		err = fmt.Errorf("relearn is %d; give at least 1, or leave it out", t.Relearn)
	case !(t.Trust >= 1 && t.Trust <= 1e6):
		err = fmt.Errorf("trust is %g; give from 1 to 1e6 cases", t.Trust)
	case t.Folds != 0 || t.Relearn > 0:
		folds, err = bayes.NewFolds(users, t.Folds)
	}
	if err != nil {
		return r, err
	}
	if publish == nil {
		publish = func(Result) {}
	}
	r.Folds = folds.Count
	r.Found, err = Search(ctx, start, network.CasesOf(users), c, func(f Found) { publish(Result{Found: f, Folds: folds.Count}) })
	if err != nil || r.Folds == 0 {
		return r, err
	}
	held, learned := slices.Repeat([]Held{{Fixed: math.NaN(), Learned: math.NaN()}}, len(users)), []*network.Network{}
	progress := bayes.Progress{Show: func() { publish(r.with(users, held, learned)) }}
	err = parallel.For(ctx, folds.Count, func(_, fold int) error {
		training, test := folds.Split(fold)
		found, err := Search(ctx, start, network.CasesOf(training), c, nil)
		if err != nil {
			return err
		}
		scored, err := found.test(ctx, test, c, t, fold)
		if err == nil {
			progress.Record(func() {
				for i, u := range folds.Held(fold) {
					held[u] = scored[i]
				}
				learned = append(learned, found.Learned.Network)
			})
		}
		return err
	})
	return r.with(users, held, learned), err
}

func (f Found) test(ctx context.Context, users []network.User, c Config, t Trial, fold int) ([]Held, error) {
	fixed, err := bayes.UserLosses(ctx, bayes.NewSolver(f.Fixed.Network), bayes.Parameters(f.Fixed.Network), users)
	if err != nil {
		return nil, err
	}
	learned, err := bayes.UserLosses(ctx, bayes.NewSolver(f.Learned.Network), bayes.Parameters(f.Learned.Network), users)
	if err != nil {
		return nil, err
	}
	held := make([]Held, len(users))
	for u := range held {
		held[u] = Held{Fixed: fixed[u], Learned: learned[u]}
	}
	if t.Relearn == 0 {
		return held, nil
	}
	relearner, err := NewRelearner(ctx, f.Learned.Network, c, t.Trust)
	for u := 0; u < len(users) && err == nil; u++ {
		held[u].Relearning, err = relearner.Follow(ctx, users[u].Cases, t.Relearn, parallel.Rand(c.Learning.Seed, -2, fold, u))
	}
	return held, err
}

func (r Result) with(users []network.User, held []Held, networks []*network.Network) Result {
	r.Held, r.Done, r.Support = slices.Clone(held), len(networks), map[[2]int]float64{}
	var fixed, learned []float64
	for _, h := range held {
		fixed, learned = append(fixed, h.Fixed), append(learned, h.Learned)
	}
	r.FixedLoss, r.LearnedLoss, r.Gain = bayes.PerCase(users, fixed), bayes.PerCase(users, learned), stats.PairedT(fixed, learned)
	for _, n := range networks {
		for _, a := range n.Arcs() {
			r.Support[[2]int{a.From, a.To}]++
			r.Support[[2]int{a.To, a.From}]++
		}
	}
	for pair := range r.Support {
		r.Support[pair] /= float64(len(networks))
	}
	return r
}
