package measure

func recall(l *List, p *parameters) float64 { return ratio(l.hitsTo(p.cutoff), l.relevant) }
