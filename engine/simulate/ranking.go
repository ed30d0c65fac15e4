package simulate

import (
	"cmp"
	"math"
	"slices"
)

// judge scores rankings of one avatar's held-out items. Items with tied scores
// share their mean gain, so a model that knows nothing gets exactly the chance level.
type judge struct {
	items     []int32
	gains     []float64 // the rating less the scale's lowest
	liked     []float64 // 1 or 0
	discounts []float64 // of each of the top ranks
	ideal     float64
	allLiked  float64

	best  []float64
	order []int
}

func newJudge(s *subject, c Config) *judge {
	j := &judge{items: itemsOf(s.held)}
	least := c.Liked
	if math.IsNaN(least) {
		least = s.world.Scale.Midpoint()
		if s.world.Real {
			least = s.meanRating()
		}
		least += 1e-9
	}
	for _, r := range s.held {
		liked := 0.0
		if r.Value >= least {
			liked = 1
		}
		j.gains, j.liked, j.allLiked = append(j.gains, r.Value-s.world.Scale.Lo), append(j.liked, liked), j.allLiked+liked
	}
	for rank := range min(c.K, len(s.held)) {
		j.discounts = append(j.discounts, 1/math.Log2(float64(rank+2)))
	}
	j.ideal, _ = j.top(j.gains)
	return j
}

// score sets the measures of a ranking. Each is NaN where nothing could earn it.
func (j *judge) score(scores []float64, into *Scores) {
	dcg, liked := j.top(scores)
	into[NDCG], into[Precision], into[Recall] = dcg/j.ideal, liked/float64(len(j.discounts)), liked/j.allLiked
}

// top returns the discounted gain of the top ranks, and how many liked items they hold.
func (j *judge) top(scores []float64) (dcg, liked float64) {
	k := len(j.discounts)
	if k == 0 {
		return 0, 0
	}
	cutoff, tolerance := j.cutoff(scores, k)
	j.order = j.order[:0]
	for i, score := range scores {
		if score >= cutoff-tolerance {
			j.order = append(j.order, i)
		}
	}
	slices.SortFunc(j.order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for from, to := 0, 0; from < k; from = to {
		var gain, likes float64
		for ; to < len(j.order) && scores[j.order[to]] >= scores[j.order[from]]-tolerance; to++ {
			gain, likes = gain+j.gains[j.order[to]], likes+j.liked[j.order[to]]
		}
		for _, discount := range j.discounts[from:min(to, k)] {
			dcg, liked = dcg+discount*gain/float64(to-from), liked+likes/float64(to-from)
		}
	}
	return dcg, liked
}

// cutoff returns the k-th highest score, and the gap within which scores differ only by rounding.
func (j *judge) cutoff(scores []float64, k int) (cutoff, tolerance float64) {
	j.best = append(j.best[:0], scores[:k]...)
	slices.Sort(j.best)
	least := j.best[0]
	for _, score := range scores[k:] {
		if score > j.best[0] {
			at, _ := slices.BinarySearch(j.best, score)
			copy(j.best, j.best[1:at])
			j.best[at-1] = score
		} else if score < least {
			least = score
		}
	}
	return j.best[0], 1e-12 * max(j.best[k-1], -least)
}
