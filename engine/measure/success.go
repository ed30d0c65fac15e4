package measure

func success(l *List, p *parameters) float64 { return float64(min(1, l.hitsTo(p.cutoff))) }
