package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
)

// maxFisherTables bounds the time that Fisher spends on counting tables.
const maxFisherTables = 5_000_000

// Fisher tests whether groups of the given sizes have one rate of success. Its p is
// the chance of the tables with the same margins that are no likelier than this one.
// If those are too many to count, it is the p of Pearson's chi-squared, the statistic.
func Fisher(successes, sizes []int) Test {
	hits, n := 0, 0
	logWays, observed := make([][]float64, len(sizes)), 0.0
	for g, size := range sizes {
		hits, n = hits+successes[g], n+size
		logWays[g] = make([]float64, size+1)
		for k := range logWays[g] {
			logWays[g][k] = combin.LogGeneralizedBinomial(float64(size), float64(k))
		}
		observed += logWays[g][successes[g]]
	}
	rate, chi := float64(hits)/float64(n), 0.0
	for g, size := range sizes {
		excess := float64(successes[g]) - rate*float64(size)
		chi += excess * excess / (float64(size) * rate * (1 - rate))
	}
	test, all := chiSquaredTest(chi, float64(len(sizes)-1)), combin.LogGeneralizedBinomial(float64(n), float64(hits))
	tables, p := 0, 0.0
	var count func(g, hits, n int, log float64)
	count = func(g, hits, n int, log float64) {
		if g == len(sizes)-1 {
			if tables++; log+logWays[g][hits] <= observed+1e-7 {
				p += math.Exp(log + logWays[g][hits] - all)
			}
			return
		}
		for k := max(0, hits-n+sizes[g]); k <= min(hits, sizes[g]) && tables <= maxFisherTables; k++ {
			count(g+1, hits-k, n-sizes[g], log+logWays[g][k])
		}
	}
	if count(0, hits, n, 0); tables <= maxFisherTables {
		test.P, test.Exact = min(1, p), true
	}
	return test
}

// McNemar tests paired successes from the participants who succeeded in only the first
// or only the second condition. Its p is exact; the statistic is the chi-squared
// with the correction for continuity.
func McNemar(onlyFirst, onlySecond int) Test {
	excess := max(0, math.Abs(float64(onlyFirst-onlySecond))-1)
	return Test{excess * excess / float64(max(1, onlyFirst+onlySecond)), 1, math.NaN(), SignTest(onlyFirst, onlySecond), true}
}

// ShareDifference returns a - b for two Proportions, with Newcombe's interval. The
// correlation is 0 for independent groups, and that of the successes for paired ones.
func ShareDifference(a, b Estimate, correlation float64) Estimate {
	reach := func(x, y float64) float64 { return math.Sqrt(max(0, x*x+y*y-2*correlation*x*y)) }
	difference := a.Value - b.Value
	return Estimate{difference, difference - reach(a.Value-a.Lo, b.Hi-b.Value), difference + reach(a.Hi-a.Value, b.Value-b.Lo), a.N + b.N}
}
