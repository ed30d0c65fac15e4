package bayes

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/model/network"
)

// MostWeighed is how many findings, the nearest first, an Explanation weighs. Each takes a query.
const MostWeighed = 200

// Explanation is the answer to a query, with the reasons for one variable's posterior.
type Explanation struct {
	Posterior
	Prior         [][]float64 // the marginals without evidence; nil if the network is then too dense
	Target, State int         // what is explained; Target is -1 if everything is observed
	Contributions []Contribution
}

// Contribution is what one finding adds to all the others.
type Contribution struct {
	Variable int
	Without  float64 // the explained probability, were this finding left out; NaN if it was not weighed
	Trail    []int   // the shortest open path from the finding to the target; nil if the others block them all
}

// Explain answers a query and explains the state of the target that gained most.
// With a target of -1 it chooses the variable that the evidence moved most.
func Explain(ctx context.Context, n *network.Network, evidence network.Case, target int) (Explanation, error) {
	s := NewSolver(n, evidence)
	posterior, err := s.Query(ctx, evidence)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{Posterior: posterior, Prior: posterior.Marginals, Target: target}
	if slices.Max(evidence) != network.Missing {
		prior, _ := Query(ctx, n, n.Blank()) // the answer stands without it
		e.Prior = prior.Marginals
	}
	if e.Target < 0 {
		e.Target = e.mostMoved(evidence)
	}
	if e.Target < 0 || evidence[e.Target] != network.Missing {
		return e, ctx.Err()
	}
	gains := e.gains(e.Target)
	if e.State = floats.MaxIdx(gains); gains[e.State] < 1e-9 {
		e.State = floats.MaxIdx(e.Marginals[e.Target])
	}
	final, trails := e.Marginals[e.Target][e.State], openTrails(n, evidence, e.Target)
	for v, state := range evidence {
		if state != network.Missing {
			e.Contributions = append(e.Contributions, Contribution{v, final, trails[v]})
		}
	}
	slices.SortStableFunc(e.Contributions, func(a, b Contribution) int { return len(a.Trail) - len(b.Trail) })
	weighed := 0
	for i, c := range e.Contributions {
		if c.Trail == nil {
			continue
		}
		e.Contributions[i].Without = math.NaN()
		if weighed++; weighed <= MostWeighed && ctx.Err() == nil {
			others := slices.Clone(evidence)
			others[c.Variable] = network.Missing
			clear(s.trees)                                        // no two of these queries share the large one
			if without, err := s.Query(ctx, others); err == nil { // otherwise the network is too dense without it
				e.Contributions[i].Without = without.Marginals[e.Target][e.State]
			}
		}
	}
	slices.SortStableFunc(e.Contributions, func(a, b Contribution) int {
		return cmp.Compare(math.Abs(final-b.Without), math.Abs(final-a.Without))
	})
	return e, ctx.Err()
}

func (e Explanation) gains(v int) []float64 {
	gains := slices.Clone(e.Marginals[v])
	if e.Prior != nil {
		floats.Sub(gains, e.Prior[v])
	}
	return gains
}

func (e Explanation) mostMoved(evidence network.Case) int {
	best, most := -1, -1.0
	for v, state := range evidence {
		if moved := floats.Norm(e.gains(v), 1); state == network.Missing && moved > most+1e-9 {
			best, most = v, moved
		}
	}
	return best
}

// openTrails returns, for each observed variable, a shortest path to the target
// that the other observations leave open (d-separation).
func openTrails(n *network.Network, evidence network.Case, target int) [][]int {
	type visit struct {
		variable int
		downward bool // reached from a parent
	}
	var observed []int
	for v, state := range evidence {
		if state != network.Missing {
			observed = append(observed, v)
		}
	}
	children, opensCollider := n.Children(), n.Ancestors(observed...)
	trails, start := make([][]int, len(evidence)), visit{target, false}
	previous := map[visit]visit{start: start}
	for queue := []visit{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		v, open := at.variable, evidence[at.variable] == network.Missing
		step := func(to []int, downward bool) {
			for _, next := range to {
				if _, seen := previous[visit{next, downward}]; !seen {
					previous[visit{next, downward}], queue = at, append(queue, visit{next, downward})
				}
			}
		}
		if !open && trails[v] == nil {
			for back := at; back != start; back = previous[back] {
				trails[v] = append(trails[v], back.variable)
			}
			trails[v] = append(trails[v], target)
		}
		if open {
			step(children[v], true)
		}
		if at.downward && opensCollider[v] || !at.downward && open {
			step(n.Variables[v].Parents, false)
		}
	}
	return trails
}
