package power

import (
	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/engine/stats"
)

// unpooled reports whether a mixed design's tests let each group have its own variance, as an analysis would.
func (c cellStudy) unpooled() bool {
	return c.times > 1 && (len(c.groups) > 2 || len(c.groups) == 2 && c.groups[0].n != c.groups[1].n)
}

// testUnpooled is anova.Unpooled's test in the closed form that one between factor has.
func (d *cellDraw) testUnpooled(between, within, interaction float64) [3]bool {
	return [3]bool{d.rejectsUnpooled(between, 0, 1, true), d.rejectsUnpooled(within, 1, d.times, false), d.rejectsUnpooled(interaction, 1, d.times, true)}
}

// rejectsUnpooled tests a sum of squares of the coordinates from one to before another:
// that among the groups' means, or else that of their unweighted mean.
func (d *cellDraw) rejectsUnpooled(ss float64, from, to int, among bool) bool {
	var inverse, expected, spread, noise float64
	for _, group := range d.groups {
		inverse += 1 / group.n
	}
	clear(d.mixture)
	for g, group := range d.groups {
		weight, df := 1/group.n/inverse, group.n-1
		share, own := weight, d.scatters[g]
		trace, squares := d.traces(own, from, to)
		if squares /= df * df; among {
			weight = group.n / d.total
			share, spread = 1-weight, spread+(1-2*weight)*squares
		}
		expected, noise = expected+share*trace/df, noise+share*share*squares/df
		floats.AddScaled(d.mixture, weight/df, own)
	}
	_, squares := d.traces(d.mixture, from, to)
	most := float64(to-from) * (d.total - float64(len(d.groups)))
	return stats.FTail(ss/expected, expected*expected/(spread+squares), min(most, expected*expected/noise)) < d.alpha
}
