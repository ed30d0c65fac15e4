package measure

// precision is hits / k, however few documents were retrieved.
func precision(l *List, p *parameters) float64 { return ratio(l.hitsTo(p.cutoff), p.cutoff) }

// normalisedPrecision is Al-Maskari's hits / min(k, retrieved).
func normalisedPrecision(l *List, p *parameters) float64 {
	return ratio(l.hitsTo(p.cutoff), min(p.cutoff, l.retrieved))
}

// relativePrecision is hits / min(k, R).
func relativePrecision(l *List, p *parameters) float64 {
	return ratio(l.hitsTo(p.cutoff), min(p.cutoff, l.relevant))
}

// rPrecision is precision at a multiple of R, rounded up.
func rPrecision(l *List, p *parameters) float64 {
	rank := ceiling(p.level * float64(l.relevant))
	return ratio(l.hitsTo(rank), rank)
}
