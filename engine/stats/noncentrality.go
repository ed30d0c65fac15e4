package stats

// Noncentrality returns the one at which NoncentralFTail is tail: the effect that has
// that power if f is critical, or a confidence limit if f was observed. It is 0
// if the central tail is already as large.
func Noncentrality(f, df1, df2, tail float64) float64 {
	if FTail(f, df1, df2) >= tail {
		return 0
	}
	return SolveRising(func(lambda float64) float64 { return NoncentralFTail(f, df1, df2, lambda) - tail }, f*df1+1)
}
