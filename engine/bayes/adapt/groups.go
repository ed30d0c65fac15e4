package adapt

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/umeval/umeval/model/network"
)

// ungrouped is the level of a user who is held out, or has no case in the table.
const ungrouped = -1

// grouping parts users by quantiles of their mean state in one table.
type grouping struct {
	visits [][]visit // by user
	means  []float64 // by user
	order  []int     // the users with any visit, by rising mean

	levels []int       // by user
	counts [][]float64 // by level: its members', summed
}

func newGrouping(x *network.Variable, v int, tallies []tally, levels int) grouping {
	g := grouping{means: make([]float64, len(tallies)), levels: slices.Repeat([]int{ungrouped}, len(tallies))}
	for u, user := range tallies {
		sum, n := 0.0, 0.0
		for _, at := range user[v] {
			for k, count := range at.counts {
				sum, n = sum+float64(k)*count, n+count
			}
		}
		if g.visits = append(g.visits, user[v]); n > 0 {
			g.order, g.means[u] = append(g.order, u), sum/n
		}
	}
	slices.SortStableFunc(g.order, func(a, b int) int { return cmp.Compare(g.means[a], g.means[b]) })
	for range levels {
		g.counts = append(g.counts, make([]float64, len(x.Table)))
	}
	return g.without(nil)
}

// without groups all but some users anew. Only those near a boundary move, so only their counts are touched.
func (g grouping) without(held []int) grouping {
	g.levels, g.counts = slices.Clone(g.levels), slices.Clone(g.counts)
	for level := range g.counts {
		g.counts[level] = slices.Clone(g.counts[level])
	}
	isHeld := make([]bool, len(g.levels))
	for _, u := range held {
		isHeld[u] = true
		g.move(u, ungrouped)
	}
	g.order = slices.DeleteFunc(slices.Clone(g.order), func(u int) bool { return isHeld[u] })
	for from, to := 0, 0; from < len(g.order); from = to {
		for to < len(g.order) && g.means[g.order[to]] == g.means[g.order[from]] { // users who tie stay together
			to++
		}
		level := (from + to) * len(g.counts) / (2 * len(g.order))
		for _, u := range g.order[from:to] {
			if g.levels[u] != level {
				g.move(u, level)
			}
		}
	}
	return g
}

func (g *grouping) move(u, level int) {
	if g.levels[u] != ungrouped {
		addVisits(g.counts[g.levels[u]], -1, g.visits[u])
	}
	if g.levels[u] = level; level != ungrouped {
		addVisits(g.counts[level], 1, g.visits[u])
	}
}

// addVisits adds a multiple of a user's counts to a table.
func addVisits(table []float64, multiple float64, visits []visit) {
	for i := range visits {
		counts := visits[i].counts
		floats.AddScaled(table[visits[i].row*len(counts):][:len(counts)], multiple, counts)
	}
}
