package stats

import (
	"cmp"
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
	return Correlation{fisherInterval(r, 1/math.Sqrt(df-1), n), FTail(df*r*r/(1-r*r), 1, df)}
}

// Spearman returns rho, which is Pearson's r of the mid-ranks, with the same t test.
// The interval gives atanh(rho) Bonett and Wright's variance, (1 + rho²/2) / (n-3).
func Spearman(x, y []float64) Correlation {
	x, y = CompletePairs(x, y)
	x, _ = Ranks(x)
	y, _ = Ranks(y)
	c := Pearson(x, y)
	c.Estimate = fisherInterval(c.Value, math.Sqrt((1+c.Value*c.Value/2)/float64(c.N-3)), c.N)
	return c
}

// Kendall returns tau-b, with the z test corrected for ties. The interval gives
// atanh(tau) Fieller's variance, 0.437 / (n-4). It takes time n log n.
func Kendall(x, y []float64) Correlation {
	x, y = CompletePairs(x, y)
	if !bothVary(x, y) {
		return Correlation{Undefined(len(x)), math.NaN()}
	}
	x, _ = Ranks(x)
	y, _ = Ranks(y)
	n, s := float64(len(x)), concordance(x, y)
	pairs, triples := n*(n-1), n*(n-1)*(n-2)
	xPairs, xTriples := tiedTuples(x)
	yPairs, yTriples := tiedTuples(y)
	tau := max(-1, min(1, 2*s/math.Sqrt((pairs-xPairs)*(pairs-yPairs))))
	variance := (triples-xTriples)*(triples-yTriples)/(9*triples) + (pairs-xPairs)*(pairs-yPairs)/(2*pairs)
	return Correlation{fisherInterval(tau, math.Sqrt(0.437/max(0, n-4)), len(x)), 2 * NormalTail(math.Abs(s)/math.Sqrt(variance))}
}

// concordance returns the concordant minus the discordant pairs of two lists of mid-ranks.
// It passes through x in order, and keeps the y already passed in a Fenwick tree.
func concordance(x, y []float64) float64 {
	order := make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(x[a], x[b]) })
	tree := make([]int, len(y)+1)
	atMost := func(rank int) (count int) {
		for ; rank > 0; rank &= rank - 1 {
			count += tree[rank]
		}
		return count
	}
	s, passed := 0, 0
	for _, i := range order {
		for ; x[order[passed]] < x[i]; passed++ {
			for rank := int(y[order[passed]]); rank < len(tree); rank += rank & -rank {
				tree[rank]++
			}
		}
		s += atMost(int(y[i])-1) - (passed - atMost(int(y[i])))
	}
	return float64(s)
}

// tiedTuples returns Σt(t-1) and Σt(t-1)(t-2) over the groups of t equal mid-ranks.
func tiedTuples(ranks []float64) (pairs, triples float64) {
	sizes := make([]float64, len(ranks)+1)
	for _, rank := range ranks {
		sizes[int(rank)]++
	}
	for _, t := range sizes {
		pairs, triples = pairs+t*(t-1), triples+t*(t-1)*(t-2)
	}
	return pairs, triples
}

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
