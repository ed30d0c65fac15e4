package measure

func one(*List, *parameters) float64 { return 1 }

func countRetrieved(l *List, _ *parameters) float64 { return float64(l.retrieved) }

func countRelevant(l *List, _ *parameters) float64 { return float64(l.relevant) }

func countHits(l *List, _ *parameters) float64 { return float64(len(l.hits)) }

func countJudgedMisses(l *List, p *parameters) float64 {
	return float64(l.judgedTo(p.cutoff) - len(l.hits))
}
