package review

import (
	"github.com/umeval/umeval/engine/assign"
	"github.com/umeval/umeval/model/experiment"
)

// CountOrder counts how often each within condition fell in each period of a
// finished study. It returns nil if the data do not say.
func CountOrder(d *experiment.Data) *Counts {
	if len(d.Within) == 0 {
		return nil
	}
	return countBy(d, d.Period, d.Within, assign.Positions)
}

// CountStaffing counts how many people each experimenter ran in each condition.
// It returns nil if the data do not say.
func CountStaffing(d *experiment.Data, experimenter experiment.Factor, conditions experiment.Crossing) *Counts {
	return countBy(d, experimenter, conditions, assign.Staffing)
}

// countBy counts, for each level of a factor, the participants in each condition.
func countBy(d *experiment.Data, by experiment.Factor, conditions experiment.Crossing, aspect assign.Aspect) *Counts {
	if !by.Exists() || conditions.Cells() > assign.MaxGroups || len(by.Levels) > assign.MaxExperimenters {
		return nil
	}
	tally, seen := assign.NewTally(conditions.Cells()), map[[3]int]bool{}
rows:
	for row, level := range by.Codes {
		for _, f := range conditions {
			if f.Codes[row] < 0 {
				continue rows
			}
		}
		if visit := [3]int{d.Person(row), int(level), conditions.Cell(row)}; level >= 0 && !d.IsExcluded(row) && !seen[visit] {
			seen[visit] = true
			tally.Add(visit[1], visit[2])
		}
	}
	if len(seen) == 0 {
		return nil
	}
	return &Counts{tally.Balance(aspect), true}
}
