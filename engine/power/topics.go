package power

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/umeval/umeval/engine/assign"
	"github.com/umeval/umeval/engine/mixed"
)

func (s Simulation) validateTopics() error {
	switch {
	case s.Topics == 0:
		return nil
	case s.Test == Mixed:
		return errors.New(`with topics, the means are those of the systems; give "0,0.5" if everyone uses each, or "0;0.5" if each has its own group`)
	case s.Topics < 2 || s.Topics > MaxTopics || s.Topics%s.Repeats() != 0:
		return fmt.Errorf("topics is %d; it must be from 2 to %d, and a multiple of the %d system(s) that each participant uses", s.Topics, MaxTopics, s.Repeats())
	case len(s.SD)*len(s.SD[0]) > 1:
		return errors.New("with topics, sd is the residual's; give one number")
	case slices.ContainsFunc(s.Variances.All(), func(v *float64) bool { return !(*v >= 0 && *v <= 1e6*s.SD[0][0]*s.SD[0][0]) }):
		return errors.New("a variance is out of range; each must be from 0 to a million times sd squared")
	case s.statedSample().Total != 0 && s.statedSample().Total < 2*s.systems():
		return fmt.Errorf("with topics, %d systems need at least %d participants", s.systems(), 2*s.systems())
	}
	return nil
}

func (s Simulation) systems() int { return s.Cells() * s.Repeats() }

// topicStudy is a population in which each participant does every topic once,
// in assign's rotation, and scores are the sum of a system's mean, four random
// effects and noise.
type topicStudy struct {
	design    *mixed.Design
	contrasts *mat.Dense
	means     []float64 // of each trial
	sd, alpha float64
	effects   []randomEffect
}

type randomEffect struct {
	mixed.Grouping
	levels int
	sd     float64
}

func (s Simulation) topicStudy(sample Sample) (population, error) {
	if sample.Total > MaxTrials/s.Topics {
		return nil, fmt.Errorf("%d participants on %d topics are too many to simulate; give an n that keeps their product within %d", sample.Total, s.Topics, MaxTrials)
	}
	k, means, rotation := s.systems(), slices.Concat(s.Means...), assign.Rotation{Conditions: s.Repeats(), Topics: s.Topics}
	study := topicStudy{sd: s.SD[0][0], alpha: s.Alpha, contrasts: mat.NewDense(k-1, k, nil)}
	person, topic, system := mixed.Grouping{Name: "participant"}, mixed.Grouping{Name: "topic"}, mixed.Grouping{Name: "system"}
	x := mat.NewDense(sample.Total*s.Topics, k, nil) // an intercept, and each system less the first
	for group, n := range s.GroupSizes(sample) {
		for i := range n {
			for _, trial := range rotation.Trials(i) {
				row, used := len(study.means), group+trial.Condition
				x.Set(row, 0, 1)
				x.Set(row, used, 1)
				study.means = append(study.means, means[used])
				person.Level, topic.Level, system.Level = append(person.Level, row/s.Topics), append(topic.Level, trial.Topic), append(system.Level, used)
			}
		}
	}
	for i := 1; i < k; i++ {
		study.contrasts.Set(i-1, i, 1)
	}
	groupings := []mixed.Grouping{person, topic, mixed.Cross("participant:system", person, system), mixed.Cross("topic:system", topic, system)}
	for i, variance := range s.Variances.All() {
		study.effects = append(study.effects, randomEffect{groupings[i], slices.Max(groupings[i].Level) + 1, math.Sqrt(*variance)})
	}
	var err error
	study.design, err = mixed.NewDesign(x, groupings...)
	return study, err
}

func (t topicStudy) analyst(random *rand.Rand) func(context.Context) ([3]bool, error) {
	y := make([]float64, len(t.means))
	var draws []float64
	return func(ctx context.Context) ([3]bool, error) {
		for row, mean := range t.means {
			y[row] = mean + t.sd*random.NormFloat64()
		}
		for _, effect := range t.effects {
			draws = draws[:0]
			for range effect.levels {
				draws = append(draws, effect.sd*random.NormFloat64())
			}
			for row, level := range effect.Level {
				y[row] += draws[level]
			}
		}
		fit, err := t.design.Fit(ctx, y)
		if err != nil {
			return [3]bool{}, err
		}
		return [3]bool{fit.Test(t.contrasts).P < t.alpha}, nil
	}
}
