package simulate

import (
	"slices"
	"sort"
)

// termsShown is how many of a model's heaviest terms a Moment keeps.
const termsShown = 10

// Moment is one step of an avatar's first visit, for its learner's first start.
type Moment struct {
	Shown Rating   // the latest presentation; meaningless at step 0
	Terms []string // the model's heaviest, if it has a vector
}

func (t *trial) tell(p *pass) error {
	moment := Moment{Shown: p.last}
	if t.info.Likeness == Cosine {
		vectors, err := t.states(p.many)
		if err != nil {
			return err
		}
		moment.Terms = t.topTerms(vectors[0])
	}
	t.track.Story = append(t.track.Story, moment)
	return nil
}

func (t *trial) topTerms(weights []float64) []string {
	var top []int
	floor := 1e-12
	for term, weight := range weights {
		if weight > floor {
			top = slices.Insert(top, sort.Search(len(top), func(i int) bool { return weights[top[i]] < weight }), term)
			if len(top) > termsShown {
				top, floor = top[:termsShown], weights[top[termsShown-1]]
			}
		}
	}
	terms := make([]string, len(top))
	for i, term := range top {
		terms[i] = t.World.Space.Terms[term]
	}
	return terms
}
