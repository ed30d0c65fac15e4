package adapt

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/engine/bayes"
	"github.com/umeval/umeval/engine/bayes/learn"
	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/model/network"
)

// The range of a row's equivalent sample size, and its value where no user's data speak to it.
const (
	LeastESS   = 0.1
	MostESS    = 1000
	defaultESS = 10
)

// visit is one user's cases in one row of a table. A case that may or may not be
// in the row adds its posterior q, whose sum w is its weight.
type visit struct {
	row     int
	counts  []float64 // Σ q
	n       float64   // Σ w
	squares float64   // Σ |q|²/w, which is n for complete cases
	weights float64   // Σ w², likewise
}

// tally is one user's visits, by variable.
type tally [][]visit

// tallying is a listener that makes tallies.
type tallying struct {
	network *network.Network
	theta   []float64
	tally   tally
	places  [][]int // by variable and row: the visit's position, from 1
}

func (t *tallying) tables() []float64 { return t.theta }

func (t *tallying) visit(v, row int) *visit {
	if t.places[v][row] == 0 {
		t.tally[v] = append(t.tally[v], visit{row: row, counts: make([]float64, len(t.network.Variables[v].States))})
		t.places[v][row] = len(t.tally[v])
	}
	return &t.tally[v][t.places[v][row]-1]
}

func (t *tallying) observe(v, row, state int) {
	at := t.visit(v, row)
	at.counts[state]++
	at.n, at.squares, at.weights = at.n+1, at.squares+1, at.weights+1
}

func (t *tallying) absorb(v int, posterior []float64) {
	states := len(t.network.Variables[v].States)
	for row := range len(posterior) / states {
		q := posterior[row*states:][:states]
		if w := floats.Sum(q); w > 1e-12 {
			at := t.visit(v, row)
			floats.Add(at.counts, q)
			at.n, at.squares, at.weights = at.n+w, at.squares+floats.Dot(q, q)/w, at.weights+w*w
		}
	}
}

// tallyUsers counts each user's cases, with the network's tables to infer what is missing.
func tallyUsers(ctx context.Context, n *network.Network, users []network.User, tracked []int) ([]tally, error) {
	tallies, theta := make([]tally, len(users)), bayes.Parameters(n)
	walkers, listeners := make([]*walker, parallel.Workers(len(users))), make([]*tallying, parallel.Workers(len(users)))
	for worker := range walkers {
		walkers[worker], listeners[worker] = newWalker(n, tracked, nil), &tallying{network: n, theta: theta}
		for _, x := range n.Variables {
			listeners[worker].places = append(listeners[worker].places, make([]int, x.Rows()))
		}
	}
	return tallies, parallel.For(ctx, len(users), func(worker, u int) error {
		w, t := walkers[worker], listeners[worker]
		t.tally = make(tally, len(n.Variables))
		for _, c := range users[u].Cases {
			if err := w.tell(ctx, c, w.meet(c), t); err != nil {
				return err
			}
		}
		for v, visits := range t.tally {
			for _, at := range visits {
				t.places[v][at.row] = 0
			}
		}
		tallies[u] = t.tally
		return nil
	})
}

// training is what the models are made from.
type training struct {
	network *network.Network // with learned tables, if it has signs or cases need inference
	tracked []int
	tallies []tally
	pools   []pool     // by variable
	groups  []grouping // by variable; only for the parameterized model
}

// pool is a table's counts, summed over users, and each row's spread.
type pool struct {
	counts  []float64
	spreads []spread
}

// add adds a user's visits, or with a sign of -1 takes them away.
func (p pool) add(sign float64, visits []visit) {
	addVisits(p.counts, sign, visits)
	for i := range visits {
		p.spreads[visits[i].row].add(sign, &visits[i])
	}
}

func train(ctx context.Context, n *network.Network, users []network.User, tracked []int, c learn.Config) (training, error) {
	if n.HasSigns() || needsInference(n, users) {
		batch, err := bayes.NewBatch(ctx, n, network.CasesOf(users))
		if err == nil {
			n, err = learn.Tables(ctx, batch, c)
		}
		if err != nil {
			return training{}, err
		}
	}
	tallies, err := tallyUsers(ctx, n, users, tracked)
	if err != nil {
		return training{}, err
	}
	t := training{network: n, tracked: tracked, tallies: tallies, pools: make([]pool, len(n.Variables))}
	for _, v := range tracked {
		t.pools[v] = pool{make([]float64, len(n.Variables[v].Table)), make([]spread, n.Variables[v].Rows())}
		for _, user := range tallies {
			t.pools[v].add(1, user[v])
		}
	}
	return t, nil
}

// grouped adds the groups of users, if a model needs them.
func (t training) grouped(c Config) training {
	if slices.Contains(c.Models, Parameterized) {
		t.groups = make([]grouping, len(t.pools))
		for _, v := range t.tracked {
			t.groups[v] = newGrouping(&t.network.Variables[v], v, t.tallies, c.Levels)
		}
	}
	return t
}

// without takes away some users' counts, which is far less work than counting all the others anew.
func (t training) without(held []int) training {
	t.pools, t.groups = slices.Clone(t.pools), slices.Clone(t.groups)
	for _, v := range t.tracked {
		t.pools[v] = pool{slices.Clone(t.pools[v].counts), slices.Clone(t.pools[v].spreads)}
		for _, u := range held {
			t.pools[v].add(-1, t.tallies[u][v])
		}
		if t.groups != nil {
			t.groups[v] = t.groups[v].without(held)
		}
	}
	return t
}

// general returns the pooled model with its equivalent sample sizes. Its rows are
// the pooled counts plus one case spread evenly, unless signs constrained them.
func (t training) general() *network.Network {
	n, constrained := bayes.WithParameters(t.network, bayes.Parameters(t.network)), t.network.HasSigns()
	for _, v := range t.tracked {
		x := &n.Variables[v]
		pooled, spreads := slices.Clone(t.pools[v].counts), t.pools[v].spreads
		x.ESS = make([]float64, x.Rows())
		for row := range x.ESS {
			counts := pooled[row*len(x.States):][:len(x.States)]
			if x.ESS[row] = spreads[row].size(counts); !constrained {
				floats.AddConst(1/float64(len(counts)), counts)
				bayes.Normalize(counts)
				copy(x.Row(row), counts)
			}
		}
		fillWithMedian(x.ESS)
	}
	return n
}

// spread holds the sums of a one-way analysis of variance of a row, with users as groups.
type spread struct {
	users       float64
	n, nSquared float64
	squares     float64
	userSquares float64 // Σ |counts|²/n
	weights     float64
	lost        float64 // the weight that estimating each user's mean takes: 1 a user for complete cases
}

func (s *spread) add(sign float64, at *visit) {
	s.users += sign
	s.n, s.nSquared = s.n+sign*at.n, s.nSquared+sign*at.n*at.n
	s.squares, s.userSquares = s.squares+sign*at.squares, s.userSquares+sign*floats.Dot(at.counts, at.counts)/at.n
	s.weights, s.lost = s.weights+sign*at.weights, s.lost+sign*at.weights/at.n
}

// size returns the row's equivalent sample size, or NaN if the data cannot tell.
// If users' true rows are Dirichlet with size s, the variance within users is s
// times that between them.
func (s spread) size(pooled []float64) float64 {
	if s.users < 2 || s.n-s.lost < 1e-9 {
		return math.NaN()
	}
	within := (s.squares - s.userSquares) / (s.n - s.lost)
	chance := within * (s.lost - s.weights/s.n) // what users would differ by if they were all alike
	between := (s.userSquares - floats.Dot(pooled, pooled)/s.n - chance) / (s.n - s.nSquared/s.n)
	if !(between > 1e-12) {
		return MostESS
	}
	return max(LeastESS, min(MostESS, within/between))
}

func fillWithMedian(sizes []float64) {
	known, median := slices.DeleteFunc(slices.Clone(sizes), math.IsNaN), float64(defaultESS)
	if slices.Sort(known); len(known) > 0 {
		median = (known[(len(known)-1)/2] + known[len(known)/2]) / 2
	}
	for row, size := range sizes {
		if math.IsNaN(size) {
			sizes[row] = median
		}
	}
}
