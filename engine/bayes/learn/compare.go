package learn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/engine/bayes"
	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/engine/stats"
	"github.com/umeval/umeval/model/network"
)

// Data is what to learn from and, if either of Folds and Test is given, what to test on.
type Data struct {
	Users []network.User
	Folds int            // of cross-validation by user, or 0
	Test  []network.User // other users
}

// Result is a learned network, with how each start went.
type Result struct {
	Network *network.Network // from the best start of the first arm
	// Arms has learning as configured and then, if that heeded signs, the same without them.
	Arms  []Arm
	Folds int
	// Tested are the held-out users, and Gain their loss without signs minus that with them.
	Tested []network.User
	Gain   stats.TTest

	Done, Total int // pieces of work: fits, and the tests that end each round of them
}

// Arm is learning with or without the constraints.
type Arm struct {
	Constrained bool
	Fits        []Fit // by start, on all the data; one that has not begun has no trace
	Best        int
	Network     *network.Network // from the best start
	// Held has, by start, the course on held-out data. LogLik is per training
	// case. Over folds it is a mean, in which a fit that has stopped stays put.
	Held [][]Step
	// UserLoss is each tested user's loss per case, averaged over the starts; NaN until known.
	UserLoss []float64
}

// TestLoss returns where a start's loss per held-out case ended, or NaN if that is not known.
func (a Arm) TestLoss(start int) float64 {
	if a.Held == nil {
		return math.NaN()
	}
	return a.Held[start][len(a.Held[start])-1].TestLoss
}

// TestLoss returns the loss per held-out case, averaged over the starts.
func (r Result) TestLoss(arm int) float64 { return bayes.PerCase(r.Tested, r.Arms[arm].UserLoss) }

// round is the fits on one training set, by arm and start.
type round struct {
	fits   [][]Fit
	losses [][]float64 // by arm and held user, once the round is over
	held   []int       // among the tested users
	cases  [2]int      // training and test
}

type comparison struct {
	Config
	Data
	network  *network.Network
	folds    bayes.Folds
	arms     int
	rounds   []round // on all the data, then on each fold
	done     int
	progress bayes.Progress
}

// Run learns a network's tables. Where it has signs, it also learns without them
// from the same starts, to show what they cost and gain (Wittig's Figure 3).
// It passes partial results to publish, which may be nil.
func Run(ctx context.Context, n *network.Network, data Data, c Config, publish func(Result)) (Result, error) {
	err := c.Validate()
	m := &comparison{Config: c, Data: data, network: n, arms: 1}
	if err == nil && data.Folds != 0 && data.Test != nil {
		err = errors.New("folds and test data are alternatives; give one of them")
	} else if err == nil && data.Folds != 0 {
		m.folds, err = bayes.NewFolds(data.Users, data.Folds)
	}
	if err != nil {
		return Result{}, err
	}
	if n.HasSigns() && c.Weight != 0 {
		m.arms = 2
	}
	if steps := (m.folds.Count + 1) * m.arms * c.Restarts * c.Iterations; steps > 1<<25 {
		return Result{}, fmt.Errorf("folds, restarts and iterations come to %d updates, past the limit of 2^25; use fewer", steps)
	}
	if m.rounds = make([]round, 1+m.folds.Count); publish != nil {
		m.progress.Show = func() { publish(m.result()) }
	}
	if err := m.play(ctx, 0); err != nil {
		return Result{}, err
	}
	if err := parallel.For(ctx, m.folds.Count, func(_, fold int) error { return m.play(ctx, 1+fold) }); err != nil {
		return Result{}, err
	}
	return m.result(), nil
}

// play runs the fits of one round.
func (m *comparison) play(ctx context.Context, number int) error {
	training, test := m.Users, m.Test
	r := round{held: bayes.Folds{Users: m.Test, Count: 1}.Held(0)}
	if number > 0 {
		training, test = m.folds.Split(number - 1)
		r.held = m.folds.Held(number - 1)
	}
	cases, testCases := network.CasesOf(training), network.CasesOf(test)
	batch, err := bayes.NewBatch(ctx, m.network, cases)
	if err != nil {
		return err
	}
	p, err := newProblem(batch, m.Config)
	if err == nil && len(test) > 0 {
		p.test, err = bayes.NewBatch(ctx, m.network, testCases)
	}
	if err != nil {
		return err
	}
	if r.cases = [2]int{len(cases), len(testCases)}; number > 0 {
		p.Restarts = len(m.rounds[0].fits[0]) // even if this fold's cases happen to be complete
	}
	for range m.arms {
		r.fits = append(r.fits, make([]Fit, p.Restarts))
	}
	err = parallel.For(ctx, m.arms*p.Restarts, func(_, piece int) error {
		arm, start, own := piece%m.arms, piece/m.arms, p
		if arm == 1 {
			own.Weight = 0
		}
		keep := func(f Fit) { r.fits[arm][start], m.rounds[number] = f, r }
		fit, err := own.fit(ctx, start, func(f Fit) { m.progress.Record(func() { keep(f) }) })
		if err == nil {
			m.progress.Record(func() { keep(fit); m.done++ })
		}
		return err
	})
	var losses [][]float64
	if err == nil && len(test) > 0 {
		losses, err = meanLosses(ctx, bayes.NewSolver(m.network, testCases...), r.fits, test)
	}
	if err == nil {
		m.progress.Record(func() { m.rounds[number].losses = losses; m.done++ })
	}
	return err
}

// meanLosses returns each user's loss in each arm, averaged over the starts.
func meanLosses(ctx context.Context, solver *bayes.Solver, arms [][]Fit, users []network.User) ([][]float64, error) {
	losses := make([][]float64, len(arms))
	for arm, fits := range arms {
		losses[arm] = make([]float64, len(users))
		for _, fit := range fits {
			own, err := bayes.UserLosses(ctx, solver, fit.theta, users)
			if err != nil {
				return nil, err
			}
			floats.Add(losses[arm], own)
		}
		floats.Scale(1/float64(len(fits)), losses[arm])
	}
	return losses, nil
}

// result gathers what is known so far into a Result that shares nothing mutable.
func (m *comparison) result() Result {
	whole := m.rounds[0]
	r := Result{Folds: m.folds.Count, Tested: m.Test, Done: m.done, Total: len(m.rounds) * (m.arms*len(whole.fits[0]) + 1)}
	if r.Folds > 0 {
		r.Tested = m.Users
	}
	tested := slices.DeleteFunc(slices.Clone(m.rounds), func(r round) bool { return r.losses == nil })
	for arm, fits := range whole.fits {
		a := Arm{Constrained: arm == 0 && m.arms == 2, Fits: slices.Clone(fits), Best: best(fits), UserLoss: slices.Repeat([]float64{math.NaN()}, len(r.Tested))}
		for _, round := range tested {
			for i, u := range round.held {
				a.UserLoss[u] = round.losses[arm][i]
			}
		}
		for start := 0; start < len(fits) && len(tested) > 0; start++ {
			a.Held = append(a.Held, meanCourse(tested, arm, start))
		}
		if a.Network = m.network; fits[a.Best].theta != nil {
			a.Network = bayes.WithParameters(m.network, fits[a.Best].theta)
		}
		r.Arms = append(r.Arms, a)
	}
	r.Network, r.Gain = r.Arms[0].Network, stats.PairedT(r.Arms[m.arms-1].UserLoss, r.Arms[0].UserLoss)
	return r
}

func meanCourse(rounds []round, arm, start int) []Step {
	length, shares := 0, make([]float64, len(rounds))
	for i, r := range rounds {
		length, shares[i] = max(length, len(r.fits[arm][start].Trace)), float64(r.cases[1])
	}
	floats.Scale(1/floats.Sum(shares), shares)
	course := make([]Step, length)
	for i, r := range rounds {
		trace := r.fits[arm][start].Trace
		for t := range course {
			step := trace[min(t, len(trace)-1)]
			course[t].LogLik += shares[i] * step.LogLik / float64(r.cases[0])
			course[t].Violation += shares[i] * step.Violation
			course[t].TestLoss += shares[i] * step.TestLoss
		}
	}
	return course
}
