package text

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Vector is a sparse vector: a weight for each of some terms, in rising order.
type Vector struct {
	Terms   []int32
	Weights []float64
}

// Dot returns the product with a dense vector.
func (v Vector) Dot(dense []float64) float64 {
	sum, weights := 0.0, v.Weights[:len(v.Terms)]
	for i, term := range v.Terms {
		sum += weights[i] * dense[term]
	}
	return sum
}

// AddTo adds a multiple of the vector to a dense one.
func (v Vector) AddTo(dense []float64, multiple float64) {
	weights := v.Weights[:len(v.Terms)]
	for i, term := range v.Terms {
		dense[term] += multiple * weights[i]
	}
}

// Rescale scales weights, dense or sparse, to a length, and returns the length
// they had. Weights that are all zero stay so.
func Rescale(weights []float64, length float64) float64 {
	had := math.Sqrt(floats.Dot(weights, weights))
	if had > 0 {
		floats.Scale(length/had, weights)
	}
	return had
}

// DocumentFrequencies returns how many of the vectors hold each of so many terms.
func DocumentFrequencies(vectors []Vector, terms int) []int {
	frequencies := make([]int, terms)
	for _, v := range vectors {
		for _, term := range v.Terms {
			frequencies[term]++
		}
	}
	return frequencies
}
