package measure

const elevenPoints = "0,0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,1"

// Interpolated returns the best precision at any rank by which a share of the relevant documents is found.
func (l *List) Interpolated(recall float64) float64 {
	best := 0.0
	for found := max(1, ceiling(recall*float64(l.relevant))); found <= len(l.hits); found++ {
		best = max(best, ratio(found, l.hits[found-1]))
	}
	return best
}

func interpolatedPrecision(l *List, p *parameters) float64 { return l.Interpolated(p.level) }

func meanInterpolatedPrecision(l *List, p *parameters) float64 {
	sum := 0.0
	for _, recall := range p.numbers {
		sum += l.Interpolated(recall)
	}
	return ratio(sum, len(p.numbers))
}
