package measure

// inferredAP estimates precision at each relevant document as if the pooled documents
// above it were relevant as often as the judged among them (Yilmaz and Aslam 2006).
func inferredAP(l *List, _ *parameters) float64 {
	const smoothing = 1e-5
	var sum, relevant, judged float64
	for pooledAbove, d := range l.pooled {
		if d.grade >= l.rules.Level {
			sum += (1 + float64(pooledAbove)*(relevant+smoothing)/(judged+2*smoothing)) / float64(d.rank)
			relevant++
		}
		if d.grade >= 0 {
			judged++
		}
	}
	return ratio(sum, l.relevant)
}
