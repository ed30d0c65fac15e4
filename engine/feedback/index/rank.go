package index

import (
	"math"
	"slices"
)

// Hit is a retrieved document.
type Hit struct {
	Doc   int32
	Score float32
}

// Rank returns the best documents with a score above zero, at most so many. Scores are
// rounded to 32 bits and ties go to the later id, so that every version of trec_eval
// would put an exported run in this same order.
func (x *Index) Rank(scores []float64, most int) []Hit {
	// Positive floats sort as their bits do, so one integer holds the whole order.
	keys, floor := make([]uint64, 0, min(2*most, len(scores))+1), uint64(0)
	for doc, score := range scores {
		rounded := float32(score)
		if key := uint64(math.Float32bits(rounded))<<32 | uint64(x.idRank[doc]); rounded > 0 && key > floor {
			if keys = append(keys, key); len(keys) > 2*most {
				keys = best(keys, most)
				floor = keys[0]
			}
		}
	}
	keys = best(keys, most)
	hits := make([]Hit, len(keys))
	for i, key := range keys {
		hits[len(keys)-1-i] = Hit{x.byID[uint32(key)], math.Float32frombits(uint32(key >> 32))}
	}
	return hits
}

// best keeps the highest keys, in rising order.
func best(keys []uint64, most int) []uint64 {
	slices.Sort(keys)
	return slices.Delete(keys, 0, max(0, len(keys)-most))
}
