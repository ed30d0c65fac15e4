package power

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/umeval/umeval/engine/stats"
)

// Tradeoff carries the simulated power of a study with topics to other numbers
// of participants and topics, at once, by a formula of expected mean squares.
type Tradeoff struct {
	Simulation
	efficiency float64 // scales the formula's noncentrality
}

// Tradeoff returns the formula, scaled to pass through the simulated power. Alone it
// runs a few points high, since a variance estimated at zero makes the test cautious.
// A power near 0 or 1 says too little about the scale, and leaves it at 1.
func (s Simulated) Tradeoff() Tradeoff {
	found := s.Tally.Power(0).Value
	gap := func(efficiency float64) float64 {
		return Tradeoff{s.Simulation, efficiency}.Approximate(s.Tally.Sample, s.Topics) - found
	}
	const least, most = 0.7, 1.3
	switch {
	case !(found > 0.2 && found < 0.97):
		return Tradeoff{s.Simulation, 1}
	case gap(least) > 0:
		return Tradeoff{s.Simulation, least}
	case gap(most) < 0:
		return Tradeoff{s.Simulation, most}
	}
	return Tradeoff{s.Simulation, stats.Solve(gap, least, most)}
}

// Approximate returns the power of a sample on some number of topics.
//
// The variance of a system's mean is people + tasks - noise, each estimated by
// a mean square; Satterthwaite's rule gives that sum its degrees of freedom.
func (s Tradeoff) Approximate(sample Sample, topics int) float64 {
	v, residual := s.Variances, s.SD[0][0]*s.SD[0][0]
	k, total, t := float64(s.systems()), float64(sample.Total), float64(topics)
	users, each, personal, dfPeople := total, t/k, v.ParticipantSystem, (total-1)*(k-1)
	dfNoise := (total - k) * (t - k)
	if s.Test == OneWay {
		inverse := 0.0
		for _, n := range s.GroupSizes(sample) {
			inverse += 1 / float64(n)
		}
		users, each, personal, dfPeople, dfNoise = k/inverse, t, personal+v.Participant, total-k, (total-k)*(t-1)
	}
	noise := residual / (users * each)
	people, tasks := personal/users+noise, v.TopicSystem/t+noise
	variance, df := people+tasks-noise, (t-1)*(k-1)
	if each > 1 { // otherwise one mean square holds all three
		df = variance * variance / (people*people/dfPeople + tasks*tasks/df + noise*noise/max(dfNoise, 1))
	}
	scale := 1 + (s.efficiency-1)*min(1, float64(s.Topics)/t) // with more topics the formula needs less correcting
	lambda := scale * stat.Variance(slices.Concat(s.Means...), nil) * (k - 1) / variance
	return stats.NoncentralFTail(stats.FCritical(s.Alpha, k-1, df), k-1, df, lambda)
}

// Trade is what one number of topics asks in participants.
type Trade struct {
	Topics  int
	Needed  Sample  // for the target power; zero if no sample reaches it
	Ceiling float64 // the power that endless participants would give
}

// Trade returns what the study needs with some number of topics.
func (s Tradeoff) Trade(topics int) Trade {
	trade := Trade{Topics: topics, Ceiling: s.Approximate(s.SampleOf(MaxN), topics)}
	if trade.Ceiling >= s.Target() {
		trade.Needed, _ = s.least(0, func(sample Sample) bool {
			return sample.Total >= 2*s.systems() && s.Approximate(sample, topics) >= s.Target()
		})
	}
	return trade
}

// Trades returns the Trade of numbers of topics from the fewest to several times the study's own.
func (s Tradeoff) Trades() []Trade {
	counts := []int{s.Topics}
	for _, each := range []int{1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 100, 200, 500, 1000} {
		if topics := each * s.Repeats(); topics >= 2 && topics <= min(max(4*s.Topics, 32), MaxTopics) {
			counts = append(counts, topics)
		}
	}
	var trades []Trade
	for _, topics := range slices.Compact(slices.Sorted(slices.Values(counts))) {
		trades = append(trades, s.Trade(topics))
	}
	return trades
}

// seekWithTopics simulates the sample that the formula asks for, and asks again with what it learnt.
func (s Simulation) seekWithTopics(ctx context.Context) (Sample, error) {
	trial := Simulated{Simulation: s}
	trade := trial.Tradeoff().Trade(s.Topics)
	if trial.Tally.Sample = trade.Needed; trade.Needed.Total > 0 {
		population, err := s.topicStudy(trade.Needed)
		if err != nil {
			return Sample{}, err
		}
		if err := s.draw(ctx, stages, []batch{{population, &trial.Tally, min(s.Replicates, curveStudies)}}); err != nil {
			return Sample{}, err
		}
		trade = trial.Tradeoff().Trade(s.Topics)
	}
	if trade.Needed.Total == 0 {
		return Sample{}, fmt.Errorf("with %d topics, power stays under about %.2f however many take part; give more topics, or give n to see what a sample achieves", s.Topics, trade.Ceiling)
	}
	return trade.Needed, nil
}
