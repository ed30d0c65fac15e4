package measure

import "math"

// rankBiasedPrecision is (1-p) times the sum of gain × p^(rank-1) (Moffat and Zobel 2008).
// Gains above 1 are scaled so that the topic's highest is 1, as in trec_eval 10.
func rankBiasedPrecision(l *List, p *parameters) float64 {
	sum, highest := 0.0, 1.0
	for _, c := range l.counts {
		highest = max(highest, p.gain(c.grade))
	}
	for _, d := range l.pooled {
		if gain := p.gain(d.grade); gain != 0 {
			sum += gain * rankWeight(p.option, d.rank)
		}
	}
	return sum / highest
}

// rankBiasedResidual is the weight of every rank without a judgment, those past the list's end included.
func rankBiasedResidual(l *List, p *parameters) float64 {
	residual := 1.0
	for _, d := range l.pooled {
		if d.grade >= 0 {
			residual -= rankWeight(p.option, d.rank)
		}
	}
	return max(residual, 0)
}

func rankWeight(persistence float64, rank int) float64 {
	return (1 - persistence) * math.Pow(persistence, float64(rank-1))
}
