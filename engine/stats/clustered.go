package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/umeval/umeval/engine/parallel"
)

// Correlations are the three usual coefficients of one sample of pairs.
type Correlations struct {
	Pearson, Spearman, Kendall Correlation
	Clusters                   int     // the independent units: the pairs, or fewer
	ClusteredSE                float64 // of atanh(r), if clusters were resampled; otherwise 0
}

// minClusters is the fewest clusters whose resamples say anything about a correlation.
const minClusters = 5

// Correlate returns the coefficients of pairs that come in numbered clusters, such as each
// user's tasks. If any cluster has two pairs, whole clusters are resampled for the standard
// error of each atanh(r), which then gives the interval and a t test on clusters - 1 df.
// Few clusters can understate that error by luck, so it is at least that of independent pairs.
func Correlate(ctx context.Context, x, y []float64, cluster []int, seed uint64) (Correlations, error) {
	var members []int // of the complete pairs, with the clusters numbered afresh
	numbers := map[int]int{}
	for i := range x {
		if !math.IsNaN(x[i]) && !math.IsNaN(y[i]) {
			if _, seen := numbers[cluster[i]]; !seen {
				numbers[cluster[i]] = len(numbers)
			}
			members = append(members, numbers[cluster[i]])
		}
	}
	x, y = CompletePairs(x, y)
	c := Correlations{Pearson(x, y), Spearman(x, y), Kendall(x, y), len(numbers), 0}
	if c.Clusters == len(x) || math.IsNaN(c.Pearson.Value) {
		return c, ctx.Err()
	}
	var replicates [3][]float64
	if c.Clusters >= minClusters {
		replicates = resampleClusters(ctx, x, y, members, c.Clusters, seed)
	}
	g, n := float64(c.Clusters), float64(len(x))
	independent := [3]float64{pearsonSE(n), spearmanSE(c.Spearman.Value, n), kendallSE(n)}
	for i, coefficient := range []*Correlation{&c.Pearson, &c.Spearman, &c.Kendall} {
		se := math.NaN()
		if len(replicates[i]) > 1 {
			se = max(stat.StdDev(replicates[i], nil)*math.Sqrt(g/(g-1)), independent[i])
		}
		if i == 0 {
			c.ClusteredSE = se
		}
		test := NewTTest(fisherZ(coefficient.Value), se, g-1, len(x))
		coefficient.Lo, coefficient.Hi, coefficient.P = math.Tanh(test.Lo), math.Tanh(test.Hi), test.P
		coefficient.Lo, coefficient.Hi = min(coefficient.Lo, coefficient.Value), max(coefficient.Hi, coefficient.Value)
	}
	return c, ctx.Err()
}

// fisherZ is atanh, kept finite for a resample that happens to lie on a line.
func fisherZ(r float64) float64 { return math.Atanh(max(-0.9999, min(0.9999, r))) }

// resampleClusters returns fisherZ of r, rho and tau in each resample in which both variables vary.
func resampleClusters(ctx context.Context, x, y []float64, members []int, clusters int, seed uint64) (replicates [3][]float64) {
	resamples := max(200, min(1000, 1_000_000/len(x))) // a standard error needs few, and a large sample's is steady
	random, ranked := parallel.Rand(seed), newRankedPairs(x, y)
	drawn, weights := make([]float64, clusters), make([]float64, len(x))
	xRanks, yRanks := slices.Clone(x), slices.Clone(y)
	for i := 0; i < resamples && ctx.Err() == nil; i++ {
		clear(drawn)
		for range clusters {
			drawn[random.IntN(clusters)]++
		}
		for row, member := range members {
			weights[row] = drawn[member]
		}
		tau, _ := ranked.kendall(weights)
		if math.IsNaN(tau) {
			continue
		}
		weightedRanks(xRanks, ranked.x, weights)
		weightedRanks(yRanks, ranked.y, weights)
		for c, r := range [3]float64{stat.Correlation(x, y, weights), stat.Correlation(xRanks, yRanks, weights), tau} {
			replicates[c] = append(replicates[c], fisherZ(r))
		}
	}
	return replicates
}

// weightedRanks sets the mid-ranks, but for a constant, that values would have if each occurred as often as its weight.
func weightedRanks(midRanks []float64, ranks denseRanks, weights []float64) {
	middles, below := ranks.weigh(weights), 0.0
	for rank, weight := range middles {
		middles[rank], below = below+weight/2, below+weight
	}
	for i, rank := range ranks.of {
		midRanks[i] = middles[rank]
	}
}
