package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Proportion returns k out of n as a share, with Wilson's score interval.
func Proportion(k, n int) Estimate {
	if n <= 0 {
		return Undefined(0)
	}
	z, hits, total := NormalCritical(0.025), float64(k), float64(n)
	centre, margin := (hits+z*z/2)/(total+z*z), z*math.Sqrt(hits*(total-hits)/total+z*z/4)/(total+z*z)
	share := hits / total
	return Estimate{share, max(0, min(share, centre-margin)), min(1, max(share, centre+margin)), n}
}

// SignTest returns the exact two-sided p of so many wins and losses if both are equally likely.
func SignTest(wins, losses int) float64 {
	if wins == losses {
		return 1
	}
	return min(1, 2*mathext.RegIncBeta(float64(max(wins, losses)), float64(min(wins, losses)+1), 0.5))
}
