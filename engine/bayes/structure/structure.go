// Package structure learns which arcs a Bayesian network should have: by hill
// climbing with tabu and restarts on complete cases, and by structural EM
// (Friedman 1997) where values are missing or variables hidden.
package structure

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/umeval/umeval/engine/bayes"
	"github.com/umeval/umeval/engine/bayes/learn"
	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/model/network"
)

// Score is what the search raises.
type Score string

// The scores.
const (
	BIC  Score = "bic"
	BDeu Score = "bdeu"
)

// MaxVariables is the most among which arcs are sought.
const MaxVariables = 1000

// Config says how to search.
type Config struct {
	Score      Score
	ESS        float64 // of BDeu's prior
	Tabu       int     // moves without gain before a climb ends
	Restarts   int
	MaxParents int // 0 for no limit

	Required, Forbidden []network.Arc
	Parentless          []int

	Rounds   int          // most rounds of structural EM
	Draws    int          // completions of each incomplete case in a round
	Learning learn.Config // of the tables; its seed is the search's too
}

// Default returns the usual settings.
func Default() Config {
	c := Config{Score: BIC, ESS: 1, Tabu: 10, Restarts: 20, Rounds: 10, Draws: 10, Learning: learn.Default()}
	c.Learning.Restarts = 3
	return c
}

// Validate reports a setting that is out of range.
func (c Config) Validate() error {
	switch {
	case c.Score != BIC && c.Score != BDeu:
		return fmt.Errorf("there is no score %q; choose from bic, bdeu", c.Score)
	case !(c.ESS >= 1e-6 && c.ESS <= 1e9):
		return fmt.Errorf("ess is %g; give from 1e-6 to 1e9", c.ESS)
	case c.Tabu < 0 || c.Tabu > 10_000:
		return fmt.Errorf("tabu is %d; give from 0 to 10000", c.Tabu)
	case c.Restarts < 0 || c.Restarts > 10_000:
		return fmt.Errorf("restarts is %d; give from 0 to 10000", c.Restarts)
	case c.MaxParents < 0:
		return fmt.Errorf("max-parents is %d; give at least 1, or leave it out", c.MaxParents)
	case c.Rounds < 1 || c.Rounds > 1000:
		return fmt.Errorf("rounds is %d; give from 1 to 1000", c.Rounds)
	case c.Draws < 1 || c.Draws > 1000:
		return fmt.Errorf("draws is %d; give from 1 to 1000", c.Draws)
	}
	return c.Learning.Validate()
}

func (c Config) familyScore(cases int) familyScore {
	if c.Score == BDeu {
		return bdeu(c.ESS)
	}
	return bic(cases)
}

// Of returns the chosen one of some scores.
func (s Score) Of(scores Scores) float64 {
	if s == BDeu {
		return scores.BDeu
	}
	return scores.BIC
}

// rules are the structural constraints.
type rules struct {
	required, forbidden map[[2]int]bool
	parentless          []bool
	maxParents          int
}

func (r rules) allows(g graph, from, to int) bool {
	return !r.parentless[to] && (r.maxParents == 0 || len(g.parents[to]) < r.maxParents) && !r.forbidden[[2]int{from, to}]
}

// rulesFor returns the rules, and the starting structure brought within them.
func (c Config) rulesFor(n *network.Network) (rules, [][]int, error) {
	r := rules{map[[2]int]bool{}, map[[2]int]bool{}, make([]bool, len(n.Variables)), c.MaxParents}
	if len(n.Variables) > MaxVariables {
		return r, nil, fmt.Errorf("%d variables pass the limit of %d for a search; choose fewer", len(n.Variables), MaxVariables)
	}
	for _, v := range c.Parentless {
		r.parentless[v] = true
	}
	for _, a := range c.Forbidden {
		r.forbidden[[2]int{a.From, a.To}] = true
	}
	g := graph{parents: make([][]int, len(n.Variables))}
	for i, a := range slices.Concat(c.Required, n.Arcs()) {
		isRequired := i < len(c.Required)
		switch {
		case r.required[[2]int{a.From, a.To}]: // it is there already
		case r.allows(g, a.From, a.To) && a.From != a.To && (len(c.Required) == 0 || g.ancestors()[a.From].Bit(a.To) == 0):
			g.parents[a.To], r.required[[2]int{a.From, a.To}] = toggled(g.parents[a.To], a.From), isRequired
		case isRequired:
			return r, nil, fmt.Errorf("the required arc %s is forbidden, leads into a parentless variable, passes max-parents or closes a cycle; drop one of the rules", n.ArcName(a))
		}
	}
	return r, g.parents, nil
}

// Fitted is a structure with learned tables.
type Fitted struct {
	Network *network.Network
	Scores
}

// Found is the outcome of a search.
type Found struct {
	Fixed   Fitted // the starting structure, as it was given
	Learned Fitted
	// Trace is the score after each move or, with structural EM, after each round.
	Trace      []float64
	Incomplete bool // structural EM was used
}

func (c Config) fit(ctx context.Context, n *network.Network, cases []network.Case, start learn.Start) (Fitted, error) {
	c.Learning.Start = start
	batch, err := bayes.NewBatch(ctx, n, cases)
	if err == nil {
		n, err = learn.Tables(ctx, batch, c.Learning)
	}
	if err != nil {
		return Fitted{}, err
	}
	scores, err := ScoresOf(ctx, batch, bayes.Parameters(n), c.ESS)
	return Fitted{n, scores}, err
}

// counterOf counts cases, after drawing what they lack from a network.
func (c Config) counterOf(ctx context.Context, n *network.Network, cases []network.Case, random *rand.Rand) (*counter, error) {
	var completed sample
	if err := completed.complete(ctx, n, cases, c.Draws, random); err != nil {
		return nil, err
	}
	return newCounter(n, &completed, c.familyScore(len(cases))), nil
}

func isIncomplete(c network.Case) bool { return slices.Contains(c, network.Missing) }

// Search looks for the best structure, from that of a network. It passes
// what it has so far to publish, which may be nil.
func Search(ctx context.Context, start *network.Network, cases []network.Case, c Config, publish func(Found)) (Found, error) {
	if err := c.Validate(); err != nil {
		return Found{}, err
	}
	within, parents, err := c.rulesFor(start)
	if err != nil {
		return Found{}, err
	}
	f := Found{Incomplete: slices.ContainsFunc(cases, isIncomplete)}
	if f.Incomplete && len(cases)*len(start.Variables)*c.Draws > 1<<30 {
		return f, fmt.Errorf("%d draws of these cases pass the limit of 2^30 values; use fewer", c.Draws)
	}
	// Complete cases are counted as they are, so that need not wait for the tables.
	var counts *counter
	err = parallel.All(ctx, func() (err error) {
		f.Fixed, err = c.fit(ctx, start, cases, c.Learning.Start)
		return err
	}, func() (err error) {
		if !f.Incomplete {
			counts, err = c.counterOf(ctx, start, cases, nil)
		}
		return err
	})
	if err != nil {
		return f, err
	}
	var progress bayes.Progress
	if publish != nil {
		progress.Show = func() { publish(f) }
	}
	f.Learned = f.Fixed
	progress.Record(func() { f.Trace = []float64{c.Score.Of(f.Fixed.Scores)} })
	for round := range c.Rounds {
		random := parallel.Rand(c.Learning.Seed, -1, round)
		if f.Incomplete {
			if counts, err = c.counterOf(ctx, f.Learned.Network, cases, random); err != nil {
				return f, err
			}
		}
		s := search{rules: within, tabu: c.Tabu, gains: remembered(counts.gains)}
		if !f.Incomplete {
			first := counts.total(parents)
			s.moved = func(g graph) { progress.Record(func() { f.Trace = append(f.Trace, first+g.gain) }) }
		}
		g, err := s.run(ctx, parents, c.Restarts, random)
		if err != nil || sameArcs(f.Learned.Network, g.parents) {
			return f, err
		}
		warm, err := counts.estimate(start, g.parents, max(c.Learning.Prior, 0.01))
		if err != nil {
			return f, err
		}
		next, err := c.fit(ctx, warm, cases, learn.Given)
		if err != nil {
			return f, err
		}
		// Completions are only draws, so a round must prove itself on the cases as they are.
		if c.Score.Of(next.Scores) <= c.Score.Of(f.Learned.Scores) && f.Incomplete && sameArcs(f.Learned.Network, parents) {
			break
		}
		if f.Learned, parents = next, g.parents; !f.Incomplete {
			break
		}
		progress.Record(func() { f.Trace = append(f.Trace, c.Score.Of(next.Scores)) })
	}
	return f, nil
}

func sameArcs(n *network.Network, parents [][]int) bool {
	return slices.EqualFunc(parentsOf(n), parents, slices.Equal)
}

// parentsOf returns each variable's parents, sorted.
func parentsOf(n *network.Network) [][]int {
	parents := make([][]int, len(n.Variables))
	for v := range parents {
		parents[v] = slices.Sorted(slices.Values(n.Variables[v].Parents))
	}
	return parents
}

// Change is one difference between two structures.
type Change struct {
	network.Arc // as it is now, or was if it is gone
	Kind        string
}

// The kinds of Change.
const (
	Added    = "added"
	Removed  = "removed"
	Reversed = "reversed"
)

// Changes lists how the arcs of one network differ from those of an earlier one.
func Changes(before, after *network.Network) []Change {
	var changes []Change
	for _, a := range after.Arcs() {
		if before.HasArc(a.To, a.From) {
			changes = append(changes, Change{a, Reversed})
		} else if !before.HasArc(a.From, a.To) {
			changes = append(changes, Change{a, Added})
		}
	}
	for _, a := range before.Arcs() {
		if !after.HasArc(a.From, a.To) && !after.HasArc(a.To, a.From) {
			changes = append(changes, Change{a, Removed})
		}
	}
	return changes
}
