package stats

import (
	"cmp"
	"math"
	"slices"
)

// Holm adjusts p-values for their number, so that the chance of any false
// positive among them is at most alpha (Holm 1979). A NaN is no test, and stays NaN.
func Holm(ps []float64) []float64 {
	adjusted := slices.Clone(ps)
	var order []int
	for i, p := range ps {
		if !math.IsNaN(p) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	highest := 0.0
	for rank, i := range order {
		highest = max(highest, float64(len(order)-rank)*ps[i])
		adjusted[i] = min(1, highest)
	}
	return adjusted
}
