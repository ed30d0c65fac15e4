package simulate

import (
	"context"
	"math"
)

// Rule names a built-in learner.
type Rule string

// The built-in learners. Clipped and Decaying centre as the default does.
const (
	Rocchio    Rule = "rocchio"     // u += w d, with w the rating's distance from the scale's midpoint
	OwnMean    Rule = "own-mean"    // the same, from the mean of the user's ratings so far
	Uncentred  Rule = "uncentred"   // w is the rating over the top rating, so never a dislike
	Clipped    Rule = "clipped"     // weights below zero are cut to zero after each step
	Decaying   Rule = "decaying"    // the model fades by Config.Decay each step
	OthersMean Rule = "others-mean" // not personal: other people's mean rating of each item
)

// Rules returns every built-in learner.
func Rules() []Rule { return []Rule{Rocchio, OwnMean, Uncentred, Clipped, Decaying, OthersMean} }

func (w *World) defaultRule() Rule {
	if w.Real {
		return OwnMean
	}
	return Rocchio
}

func (r Rule) model(c Config) Model {
	return Model{string(r), func(_ context.Context, w *World) (Learner, error) {
		switch weighting := w.weighting(r); r {
		case OthersMean:
			return &othersMean{items: len(w.Items)}, nil
		case Clipped:
			return newClipped(w, weighting), nil
		case Decaying:
			return newLinear(w, weighting, c.Decay), nil
		default:
			return newLinear(w, weighting, 0), nil
		}
	}}
}

// weighting turns a rating into the weight (rating - centre) / unit.
type weighting struct {
	centre, unit float64
	ownMean      bool // the centre is the user's mean instead
}

func (w *World) weighting(r Rule) weighting {
	if r == Uncentred {
		return weighting{unit: max(math.Abs(w.Scale.Lo), math.Abs(w.Scale.Hi))}
	}
	return weighting{w.Scale.Midpoint(), w.Scale.Reach(), r == OwnMean || w.Real && r != Rocchio}
}

// limit returns where endless learning leads: the sum over items of the chance
// of being shown, times the weight, times the item's vector.
func (g weighting) limit(s *subject) []float64 {
	if g.ownMean {
		g.centre = s.meanRating()
	}
	gold := s.world.dense()
	for i, r := range s.shown {
		if weight := (r.Value - g.centre) / g.unit; math.Abs(weight) > 1e-12 {
			s.world.Space.Vectors[r.Item].AddTo(gold, s.chances[i]*weight)
		}
	}
	return gold
}

// othersMean is the baseline that ignores the user.
type othersMean struct {
	items int
	means []float64
}

func (*othersMean) Starts() []Start        { return []Start{Empty} }
func (*othersMean) Reset(Visit) error      { return nil }
func (*othersMean) Observe([]Rating) error { return nil }

// Fit gives an item that nobody rated the mean of all ratings.
func (l *othersMean) Fit(others []Person) error {
	l.means = make([]float64, l.items)
	counts, sum, total := make([]float64, l.items), 0.0, 0.0
	for _, person := range others {
		for _, r := range person.Ratings {
			l.means[r.Item] += r.Value
			counts[r.Item]++
			sum, total = sum+r.Value, total+1
		}
	}
	for item, count := range counts {
		if l.means[item] /= count; count == 0 {
			l.means[item] = sum / max(total, 1)
		}
	}
	return nil
}

func (l *othersMean) Scores(items []int32, scores [][]float64) error {
	for i, item := range items {
		scores[0][i] = l.means[item]
	}
	return nil
}
