package structure

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/engine/bayes"
)

// familyScore scores a table of counts whose rows have the given number of states.
type familyScore func(counts []float64, states int) float64

// absent is the count below which a cell is empty but for rounding.
const absent = 1e-9

// fitted is the log-likelihood under the table that suits the counts best: Σ n log n over cells, less that over rows.
func fitted(counts []float64, states int) float64 {
	sum, known := 0.0, wholeTerms()
	term := func(count float64) float64 {
		if whole := int(count); float64(whole) == count && uint(whole) < uint(len(known)) {
			return known[whole]
		} else if count > absent {
			return count * math.Log(count)
		}
		return 0
	}
	for ; len(counts) > 0; counts = counts[states:] {
		total := 0.0
		for _, count := range counts[:states] {
			total, sum = total+count, sum+term(count)
		}
		sum -= term(total)
	}
	return sum
}

// wholeTerms holds n log n for the small whole counts that fill most cells.
var wholeTerms = sync.OnceValue(func() []float64 {
	terms := make([]float64, 4096)
	for n := 1; n < len(terms); n++ {
		terms[n] = float64(n) * math.Log(float64(n))
	}
	return terms
})

// bic returns the score LL − (d/2) log n, with d the free parameters.
func bic(cases int) familyScore {
	cost := math.Log(float64(cases)) / 2
	return func(counts []float64, states int) float64 {
		return fitted(counts, states) - cost*float64(len(counts)-len(counts)/states)
	}
}

// bdeu returns the log marginal likelihood under a prior of ess cases spread evenly over the table.
func bdeu(ess float64) familyScore {
	return func(counts []float64, states int) float64 {
		cell := ess / float64(len(counts))
		sum, emptyCell, emptyRow := 0.0, logGamma(cell), logGamma(cell*float64(states))
		for row := range slices.Chunk(counts, states) {
			if total := floats.Sum(row); total > absent {
				sum += emptyRow - logGamma(cell*float64(states)+total)
			}
			for _, count := range row {
				if count > absent {
					sum += logGamma(cell+count) - emptyCell
				}
			}
		}
		return sum
	}
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

// Scores says how well a structure suits some cases. Higher is better.
type Scores struct {
	LogLik, BIC, BDeu float64
	Parameters        int
}

// ScoresOf scores a batch's structure. For complete cases the tables theta do not
// matter. Otherwise they supply expected counts, and the entropy of what is missing
// is added back (Cheeseman and Stutz), so they should have been learned from these cases.
func ScoresOf(ctx context.Context, batch *bayes.Batch, theta []float64, ess float64) (_ Scores, err error) {
	n, counts, entropy := batch.Network, batch.Observed(), 0.0
	if !batch.IsComplete() {
		counts = make([]float64, len(theta))
		if entropy, err = batch.Expect(ctx, theta, counts); err != nil {
			return Scores{}, err
		}
		entropy -= bayes.LogLikelihood(counts, theta)
	}
	total := func(score familyScore) float64 {
		sum := entropy
		for v := range n.Variables {
			sum += score(batch.Layout.Table(counts, v), len(n.Variables[v].States))
		}
		return sum
	}
	return Scores{total(fitted), total(bic(len(batch.Cases))), total(bdeu(ess)), n.FreeParameters()}, nil
}
