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
	if n < 3 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return Correlation{Undefined(n), math.NaN()}
	}
	r, df := max(-1, min(1, stat.Correlation(x, y, nil))), float64(n-2)
	return Correlation{fisherInterval(r, 1/math.Sqrt(df-1), n), FTail(df*r*r/(1-r*r), 1, df)}
}

// fisherInterval returns the interval of a correlation whose atanh has the given standard error.
func fisherInterval(r, se float64, n int) Estimate {
	z, margin := math.Atanh(r), NormalCritical(0.025)*se
	return Estimate{r, math.Tanh(z - margin), math.Tanh(z + margin), n}
}
