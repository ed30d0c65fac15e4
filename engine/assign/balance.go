package assign

import "slices"

// Aspect is something that a schedule should spread evenly.
type Aspect string

// The aspects.
const (
	GroupSizes     Aspect = "people per group"
	StrataByGroup  Aspect = "stratum by group"
	Positions      Aspect = "condition by position"
	CarryOver      Aspect = "condition after condition"
	TopicSystems   Aspect = "topic by condition"
	TopicPositions Aspect = "topic by position"
	Staffing       Aspect = "experimenter by condition"
)

// Balance gives the counts that lie furthest apart among those of an Aspect that should be equal.
type Balance struct {
	Aspect       Aspect
	Fewest, Most int
}

// Even reports whether the counts are equal.
func (b Balance) Even() bool { return b.Fewest == b.Most }

// tally counts in rows, each of which should come out level.
type tally struct {
	width int
	rows  map[int][]int // sparse, since a small study leaves most of a large design empty
}

func (t tally) add(row, column int) {
	if t.rows[row] == nil {
		t.rows[row] = make([]int, t.width)
	}
	t.rows[row][column]++
}

func (t tally) balance(aspect Aspect) Balance {
	worst := Balance{Aspect: aspect}
	for _, row := range t.rows {
		b := Balance{aspect, slices.Min(row), slices.Max(row)}
		if wider := b.Most - b.Fewest - (worst.Most - worst.Fewest); wider > 0 || wider == 0 && b.Most > worst.Most {
			worst = b
		}
	}
	return worst
}

// Balance counts, in the schedule itself, each Aspect that the design has.
// Orders, and topics by condition, are counted within each group.
func (s Schedule) Balance() []Balance {
	groups, k, topics := s.Config.Between.Cells(), s.Config.Within.Cells(), len(s.Config.Topics)
	aspects := []struct {
		Aspect
		applies bool
		width   int
		count   func(tally, Participant)
	}{
		{GroupSizes, groups > 1, groups, func(t tally, p Participant) { t.add(0, p.Group) }},
		{StrataByGroup, groups > 1 && len(s.Config.Strata) > 0, groups, func(t tally, p Participant) { t.add(p.Stratum, p.Group) }},
		{Positions, k > 1, k, func(t tally, p Participant) {
			for position, condition := range p.Order() {
				t.add(p.Group*k+position, condition)
			}
		}},
		{CarryOver, k > 2, k * (k - 1), func(t tally, p Participant) {
			order := p.Order()
			for i, next := range order[1:] {
				t.add(p.Group, order[i]*(k-1)+(next-order[i]-1+k)%k)
			}
		}},
		{TopicSystems, k > 1 && topics > 0, k, func(t tally, p Participant) {
			for _, trial := range p.Trials {
				t.add(p.Group*topics+trial.Topic, trial.Condition)
			}
		}},
		{TopicPositions, topics > 1, topics, func(t tally, p Participant) {
			for position, trial := range p.Trials {
				t.add(position, trial.Topic)
			}
		}},
		{Staffing, len(s.Config.Experimenters) > 1, groups, func(t tally, p Participant) { t.add(p.Experimenter, p.Group) }},
	}
	var balances []Balance
	for _, a := range aspects {
		if a.applies {
			t := tally{a.width, map[int][]int{}}
			for _, p := range s.Participants {
				a.count(t, p)
			}
			balances = append(balances, t.balance(a.Aspect))
		}
	}
	return balances
}
