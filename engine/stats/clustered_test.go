package stats

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/model/reference"
)

func TestWeightsStandForRepeatedPairs(t *testing.T) {
	random := parallel.Rand(1)
	var x, y, weights, longX, longY []float64
	for i := range 40 {
		x, y, weights = append(x, float64(random.IntN(6))), append(y, float64(random.IntN(9))), append(weights, float64(random.IntN(4)))
		for range int(weights[i]) {
			longX, longY = append(longX, x[i]), append(longY, y[i])
		}
	}
	ranked := newRankedPairs(x, y)
	tau, _ := ranked.kendall(weights)
	reference.Near(t, "tau", tau, Kendall(longX, longY).Value, 1e-12)
	weightedRanks(x, ranked.x, weights)
	weightedRanks(y, ranked.y, weights)
	reference.Near(t, "rho", stat.Correlation(x, y, weights), Spearman(longX, longY).Value, 1e-12)
}

// Each user has a level of their own on both measures, which are unrelated.
func TestResamplingUsersHoldsTheLevelWherePoolingRowsDoesNot(t *testing.T) {
	if testing.Short() {
		t.Skip("a simulation")
	}
	const studies, users, tasks = 300, 12, 4
	random := parallel.Rand(1)
	var naive, clustered float64
	for range studies {
		var x, y []float64
		var user []int
		for u := range users {
			ownX, ownY := random.NormFloat64(), random.NormFloat64()
			for range tasks {
				x, y, user = append(x, ownX+random.NormFloat64()/2), append(y, ownY+random.NormFloat64()/2), append(user, u)
			}
		}
		c, err := Correlate(context.Background(), x, y, user, 1)
		reference.Must(t, err)
		if c.Pearson.P < 0.05 {
			clustered++
		}
		if Pearson(x, y).P < 0.05 {
			naive++
		}
	}
	t.Log(naive/studies, clustered/studies)
	if naive/studies < 0.15 || clustered/studies > 0.075 {
		t.Errorf("false positives: %.3f by rows, %.3f by users", naive/studies, clustered/studies)
	}
}

func TestTooFewClustersGiveNoTest(t *testing.T) {
	c, _ := Correlate(context.Background(), []float64{1, 2, 3, 4, 5, 6}, []float64{1, 3, 2, 5, 4, 6}, []int{0, 0, 1, 1, 2, 2}, 1)
	if math.IsNaN(c.Pearson.Value) || !math.IsNaN(c.Pearson.P) || !math.IsNaN(c.Kendall.Lo) || c.Clusters != 3 {
		t.Errorf("%+v", c)
	}
}

func TestClusteredProportionCountsAUserWhoAlwaysAgreesOnce(t *testing.T) {
	got, want := ClusteredProportion([]int{3, 3, 3, 0}, []int{3, 3, 3, 3}), Proportion(3, 4)
	reference.Near(t, "lo", got.Lo, want.Lo, 1e-12)
	reference.Near(t, "lo of single answers", ClusteredProportion([]int{1, 1, 1, 0}, []int{1, 1, 1, 1}).Lo, want.Lo, 1e-12)
}
