package simulate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/engine/text"
)

// The limits of a covering class.
const (
	MaxThemes     = 2000
	MaxCandidates = 100_000
	MaxClass      = 5000
)

// CoverConfig is the settings of a covering class.
type CoverConfig struct {
	Count      int // avatars wanted
	Candidates int // stereotypes drawn, to choose from and to measure coverage on
	Seed       uint64
}

// DefaultCover returns the recommended settings.
func DefaultCover() CoverConfig { return CoverConfig{Count: 20, Candidates: 2000, Seed: 1} }

// Stereotype rates a few themes 5, 1, 4 and 2, in that order, and the rest 3. Each Item is a theme.
type Stereotype []Rating

// Coverage is how like each candidate's gold standard is to the nearest in a class.
type Coverage struct{ Mean, Worst float64 }

// Class is a set of stereotypes that covers the tastes a catalogue allows.
type Class struct {
	Stereotypes []Stereotype
	// The coverage of the first 1, 2, 3 ... of them, and of as many chosen at random.
	Coverage, AtRandom []Coverage
}

// Cover chooses stereotypes by farthest-first traversal: each is the candidate
// least like any chosen before. themes gives each item's theme, or -1 for none.
// It stops short of Count when every candidate has its like.
func Cover(ctx context.Context, space *text.Space, themes []int32, c CoverConfig) (Class, error) {
	count := int(slices.Max(themes)) + 1
	switch {
	case count < 2 || count > MaxThemes:
		return Class{}, fmt.Errorf("the column has %d different values; choose one with 2 to %d", count, MaxThemes)
	case c.Count < 1 || c.Count > MaxClass:
		return Class{}, fmt.Errorf("count is %d; it must be from 1 to %d", c.Count, MaxClass)
	case c.Candidates < c.Count || c.Candidates > MaxCandidates:
		return Class{}, fmt.Errorf("candidates is %d; it must be from the count, %d, to %d", c.Candidates, c.Count, MaxCandidates)
	}
	gram, err := themeProducts(ctx, space, themes, count)
	if err != nil {
		return Class{}, err
	}
	pool, rng := candidatePool{gram: gram}, parallel.Rand(c.Seed, forCandidates)
	for range c.Candidates {
		var s Stereotype
		for _, value := range []float64{5, 1, 4, 2}[:min(4, count)] {
			theme := rng.Int32N(int32(count))
			for slices.Contains(itemsOf(s), theme) {
				theme = rng.Int32N(int32(count))
			}
			s = append(s, Rating{Item: theme, Value: value})
		}
		if length := math.Sqrt(pool.product(s, s)); length > 0 {
			pool.stereotypes, pool.lengths = append(pool.stereotypes, s), append(pool.lengths, length)
		}
	}
	var class Class
	nearest := slices.Repeat([]float64{-1}, len(pool.stereotypes))
	nearestAtRandom := slices.Clone(nearest)
	for i := 0; i < min(c.Count, len(nearest)) && floats.Min(nearest) < 1-1e-9 && ctx.Err() == nil; i++ {
		farthest := floats.MinIdx(nearest)
		class.Stereotypes = append(class.Stereotypes, pool.stereotypes[farthest])
		class.Coverage = append(class.Coverage, pool.admit(farthest, nearest))
		class.AtRandom = append(class.AtRandom, pool.admit(i, nearestAtRandom)) // the pool's order is random
	}
	return class, ctx.Err()
}

// themeProducts returns the dot products of the themes' summed vectors. A
// stereotype's gold standard is a mix of four of those, so they give every cosine.
func themeProducts(ctx context.Context, space *text.Space, themes []int32, count int) ([][]float64, error) {
	members, gram := make([][]int, count), make([][]float64, count)
	for item, theme := range themes {
		if theme >= 0 {
			members[theme] = append(members[theme], item)
		}
	}
	return gram, parallel.For(ctx, count, func(_, theme int) error {
		sum := make([]float64, len(space.Terms))
		for _, item := range members[theme] {
			space.Vectors[item].AddTo(sum, 1)
		}
		gram[theme] = make([]float64, count)
		for item, other := range themes {
			if other >= 0 {
				gram[theme][other] += space.Vectors[item].Dot(sum)
			}
		}
		return nil
	})
}

type candidatePool struct {
	gram        [][]float64
	stereotypes []Stereotype
	lengths     []float64 // of their gold standards
}

func (p candidatePool) product(a, b Stereotype) (sum float64) {
	for _, x := range a {
		for _, y := range b {
			sum += (x.Value - 3) * (y.Value - 3) * p.gram[x.Item][y.Item]
		}
	}
	return sum
}

// admit adds a candidate to a class, and updates each candidate's cosine to the nearest in it.
func (p candidatePool) admit(chosen int, nearest []float64) Coverage {
	for i, s := range p.stereotypes {
		nearest[i] = max(nearest[i], p.product(p.stereotypes[chosen], s)/(p.lengths[chosen]*p.lengths[i]))
	}
	return Coverage{floats.Sum(nearest) / float64(len(nearest)), floats.Min(nearest)}
}
