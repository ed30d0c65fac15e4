package measure

// averagePrecision is the sum of precision at each relevant rank, over R.
func averagePrecision(l *List, p *parameters) float64 {
	sum := 0.0
	for i, rank := range l.hits[:l.hitsTo(p.cutoff)] {
		sum += ratio(i+1, rank)
	}
	return ratio(sum, l.relevant)
}
