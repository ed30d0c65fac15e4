package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Correlation is a coefficient with the two-sided test of whether it is zero.
type Correlation struct {
	Estimate
	P float64
}

// Pearson returns r over the complete pairs, with Fisher's interval and the t
// test on n-2 degrees of freedom. It is undefined if either variable is constant.
func Pearson(x, y []float64) Correlation {
	x, y = CompletePairs(x, y)
	n := len(x)
	if !bothVary(x, y) {
		return Correlation{Undefined(n), math.NaN()}
	}
	r, df := max(-1, min(1, stat.Correlation(x, y, nil))), float64(n-2)
	return Correlation{fisherInterval(r, pearsonSE(float64(n)), n), FTail(df*r*r/(1-r*r), 1, df)}
}

// Spearman returns rho, which is Pearson's r of the mid-ranks, with the same t test.
// The interval gives atanh(rho) Bonett and Wright's variance, (1 + rho²/2) / (n-3).
func Spearman(x, y []float64) Correlation {
	x, y = CompletePairs(x, y)
	x, _ = Ranks(x)
	y, _ = Ranks(y)
	c := Pearson(x, y)
	c.Estimate = fisherInterval(c.Value, spearmanSE(c.Value, float64(c.N)), c.N)
	return c
}

// Kendall returns tau-b, with the z test corrected for ties. The interval gives
// atanh(tau) Fieller's variance, 0.437 / (n-4). It takes time n log n.
func Kendall(x, y []float64) Correlation {
	x, y = CompletePairs(x, y)
	if !bothVary(x, y) {
		return Correlation{Undefined(len(x)), math.NaN()}
	}
	ranked := newRankedPairs(x, y)
	tau, s := ranked.kendall(slices.Repeat([]float64{1}, len(x)))
	n := float64(len(x))
	pairs, triples := n*(n-1), n*(n-1)*(n-2)
	xPairs, xTriples := tiedTuples(ranked.x)
	yPairs, yTriples := tiedTuples(ranked.y)
	variance := (triples-xTriples)*(triples-yTriples)/(9*triples) + (pairs-xPairs)*(pairs-yPairs)/(2*pairs)
	return Correlation{fisherInterval(tau, kendallSE(n), len(x)), 2 * NormalTail(math.Abs(s)/math.Sqrt(variance))}
}

// rankedPairs are pairs sorted once, whose rank correlations can then be had with any weights.
type rankedPairs struct {
	x, y denseRanks
	byX  []int
}

// denseRanks number the different values of a list from 1 to count, in rising order.
type denseRanks struct {
	of    []int
	count int
}

func newRankedPairs(x, y []float64) rankedPairs {
	r := rankedPairs{x: newDenseRanks(x), y: newDenseRanks(y), byX: make([]int, len(x))}
	for i := range r.byX {
		r.byX[i] = i
	}
	slices.SortFunc(r.byX, func(a, b int) int { return r.x.of[a] - r.x.of[b] })
	return r
}

func newDenseRanks(values []float64) denseRanks {
	different := slices.Compact(slices.Sorted(slices.Values(values)))
	ranks := denseRanks{make([]int, len(values)), len(different)}
	for i, value := range values {
		below, _ := slices.BinarySearch(different, value)
		ranks.of[i] = below + 1
	}
	return ranks
}

// weigh returns the total weight that each rank has.
func (d denseRanks) weigh(weights []float64) []float64 {
	totals := make([]float64, d.count+1)
	for i, rank := range d.of {
		totals[rank] += weights[i]
	}
	return totals
}

// kendall returns tau-b and s, the concordant less the discordant pairs, as if each pair
// occurred as often as its weight. It passes through x, with the y so far in a Fenwick tree.
func (r rankedPairs) kendall(weights []float64) (tau, s float64) {
	tree, equal := make([]float64, r.y.count+1), make([]float64, r.y.count+1)
	next, passed := 0, 0.0
	for _, i := range r.byX {
		if weights[i] == 0 {
			continue
		}
		for ; r.x.of[r.byX[next]] < r.x.of[i]; next++ {
			weight, y := weights[r.byX[next]], r.y.of[r.byX[next]]
			for rank := y; rank < len(tree) && weight > 0; rank += rank & -rank {
				tree[rank] += weight
			}
			equal[y], passed = equal[y]+weight, passed+weight
		}
		below := 0.0
		for rank := r.y.of[i] - 1; rank > 0; rank &= rank - 1 {
			below += tree[rank]
		}
		s += weights[i] * (below - (passed - below - equal[r.y.of[i]]))
	}
	untied := func(ranks denseRanks) float64 {
		var sum, squares float64
		for _, t := range ranks.weigh(weights) {
			sum, squares = sum+t, squares+t*t
		}
		return (sum*sum - squares) / 2
	}
	return max(-1, min(1, s/math.Sqrt(untied(r.x)*untied(r.y)))), s
}

// tiedTuples returns Σt(t-1) and Σt(t-1)(t-2) over the groups of t equal ranks.
func tiedTuples(ranks denseRanks) (pairs, triples float64) {
	for _, t := range ranks.weigh(slices.Repeat([]float64{1}, len(ranks.of))) {
		pairs, triples = pairs+t*(t-1), triples+t*(t-1)*(t-2)
	}
	return pairs, triples
}

// The standard errors of atanh of each coefficient, from n independent pairs.
func pearsonSE(n float64) float64       { return 1 / math.Sqrt(n-3) }
func spearmanSE(rho, n float64) float64 { return math.Sqrt((1 + rho*rho/2) / (n - 3)) }
func kendallSE(n float64) float64       { return math.Sqrt(0.437 / max(0, n-4)) }

func bothVary(x, y []float64) bool {
	return len(x) >= 3 && slices.Min(x) != slices.Max(x) && slices.Min(y) != slices.Max(y)
}

// fisherInterval returns the interval of a correlation whose atanh has the given standard error.
func fisherInterval(r, se float64, n int) Estimate {
	if math.IsInf(se, 1) && !math.IsNaN(r) {
		return Estimate{r, -1, 1, n}
	}
	z, margin := math.Atanh(r), NormalCritical(0.025)*se
	return Estimate{r, math.Tanh(z - margin), math.Tanh(z + margin), n}
}
