package simulate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/umeval/umeval/engine/parallel"
)

// The purposes for which random streams are drawn.
const (
	forHoldout = iota
	forDrift
	forEarlierVisit
	forRandomStart
	forMismatch
	forVisit
	forNoise
	forLongRun
	forLearner
	forCandidates
)

// subject is an avatar ready to visit: its items parted into those that can be
// shown and those held out. If it drifts, their ratings are the ones it ends with.
type subject struct {
	world  *World
	index  int
	shown  []Rating  // exhibit by exhibit
	bounds []int32   // exhibit i is shown[bounds[i]:bounds[i+1]]
	moved  []float64 // how far each of those ratings drifts; nil without drift

	chances []float64 // of each being drawn: an exhibit, then one of its presentations
	held    []Rating
}

func newSubject(w *World, c Config, index int) *subject {
	ratings := w.Avatars[index].Ratings()
	// The order of the file must not matter, nor must the draws depend on the ratings.
	place := func(r Rating) int64 { return int64(w.exhibits[r.Item])<<32 | int64(r.Item) }
	slices.SortFunc(ratings, func(a, b Rating) int { return cmp.Compare(place(a), place(b)) })
	var bounds []int
	for i, r := range ratings {
		if i == 0 || w.exhibits[r.Item] != w.exhibits[ratings[i-1].Item] {
			bounds = append(bounds, i)
		}
	}
	left := len(bounds)
	bounds = append(bounds, len(ratings))
	toHold := min(int(math.Round(c.Holdout*float64(left))), left-1)
	perExhibit := 1 / float64(left-toHold)

	s := &subject{world: w, index: index, bounds: make([]int32, 1, len(bounds)), shown: make([]Rating, 0, len(ratings)), chances: make([]float64, 0, len(ratings))}
	for rng, exhibit := parallel.Rand(c.Seed, forHoldout, index), 0; left > 0; left, exhibit = left-1, exhibit+1 {
		presentations := ratings[bounds[exhibit]:bounds[exhibit+1]]
		if rng.IntN(left) < toHold {
			s.held, toHold = append(s.held, presentations...), toHold-1
			continue
		}
		s.shown = append(s.shown, presentations...)
		s.bounds = append(s.bounds, int32(len(s.shown)))
		for range presentations {
			s.chances = append(s.chances, perExhibit/float64(len(presentations)))
		}
	}
	if c.Drift > 0 && len(w.Avatars) > 1 {
		s.drift(c)
	}
	return s
}

// drift moves the ratings toward another avatar's, wherever that one has a rating.
func (s *subject) drift(c Config) {
	other := another(parallel.Rand(c.Seed, forDrift, s.index), s.index, len(s.world.Avatars))
	theirs := map[int32]float64{}
	for _, r := range s.world.Avatars[other].Ratings() {
		theirs[r.Item] = r.Value
	}
	move := func(ratings []Rating) []float64 {
		moved := make([]float64, len(ratings))
		for i, r := range ratings {
			if value, rated := theirs[r.Item]; rated {
				moved[i] = c.Drift * (value - r.Value)
				ratings[i].Value += moved[i]
			}
		}
		return moved
	}
	s.moved = move(s.shown)
	move(s.held)
}

// another draws a number below n that is not own.
func another(rng *rand.Rand, own, n int) int { return (own + 1 + rng.IntN(n-1)) % n }

// meanRating returns the mean rating of an endless visit.
func (s *subject) meanRating() float64 {
	mean := 0.0
	for i, r := range s.shown {
		mean += s.chances[i] * r.Value
	}
	return mean
}

// visitor gives one visit's ratings.
type visitor struct {
	*subject
	draws       *rand.PCG
	noise       *rand.Rand
	spread      float64
	step, steps int // steps is 0 for a visit with the final taste throughout
}

func (s *subject) visitor(c Config, steps int, path ...int) *visitor {
	path = append(path, s.index)
	return &visitor{
		subject: s, spread: c.Noise, steps: steps,
		draws: parallel.Source(c.Seed, path...), noise: parallel.Rand(c.Seed, append(path, forNoise)...),
	}
}

// wander fills a batch with the ratings of presentations drawn at random.
func (v *visitor) wander(batch []Rating) {
	exhibits, steady := uint64(len(v.bounds)-1), v.spread == 0 && v.moved == nil
	for i := range batch {
		bits := v.draws.Uint64() // half choose the exhibit and half the presentation
		exhibit := bits >> 32 * exhibits >> 32
		first, size := v.bounds[exhibit], uint64(v.bounds[exhibit+1]-v.bounds[exhibit])
		if at := int(first) + int(bits&math.MaxUint32*size>>32); steady {
			batch[i] = v.shown[at]
		} else {
			batch[i] = v.rate(at)
		}
	}
}

// rate gives the next rating, of the item at a position in shown.
func (v *visitor) rate(at int) Rating {
	r := v.shown[at]
	if v.step++; v.moved != nil && v.steps > 0 {
		r.Value -= v.moved[at] * (1 - float64(v.step)/float64(v.steps))
	}
	if v.spread > 0 {
		r.Value = max(v.world.Scale.Lo, min(v.world.Scale.Hi, r.Value+v.spread*v.noise.NormFloat64()))
	}
	return r
}

func itemsOf(ratings []Rating) []int32 {
	items := make([]int32, len(ratings))
	for i, r := range ratings {
		items[i] = r.Item
	}
	return items
}
