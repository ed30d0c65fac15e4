package measure

func reciprocalRank(l *List, p *parameters) float64 {
	if l.hitsTo(p.cutoff) == 0 {
		return 0
	}
	return ratio(1, l.hits[0])
}
