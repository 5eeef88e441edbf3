package stats

import "math"

// Outlay is what one task cost a candidate, and how many passes that bought.
type Outlay struct{ Cost, Passes float64 }

// CompareCostPerPass gives the two-sided p-value for two candidates having the
// same cost per pass, paired by task, by the delta method on the log of their
// ratio. That needs some passes on both sides; with fewer, p is 1.
func CompareCostPerPass(a, b []Outlay) float64 {
	const fewest = 6
	totalA, totalB := sumOutlays(a), sumOutlays(b)
	switch {
	case len(a) < fewest || min(totalA.Passes, totalB.Passes) < fewest || totalA.Cost+totalB.Cost == 0:
		return 1
	case totalA.Cost == 0 || totalB.Cost == 0: // free against priced
		return 0
	}
	variance := 0.0
	for i := range a {
		influence := a[i].Cost/totalA.Cost - a[i].Passes/totalA.Passes - b[i].Cost/totalB.Cost + b[i].Passes/totalB.Passes
		variance += influence * influence
	}
	// One more task on which they differ, so that agreeing on all so far is no certainty.
	variance += 1 / (totalA.Passes * totalB.Passes)
	tasks := float64(len(a))
	logRatio := math.Log(totalA.Cost/totalA.Passes) - math.Log(totalB.Cost/totalB.Passes)
	return math.Erfc(math.Abs(logRatio) / math.Sqrt(2*variance*tasks/(tasks-1)))
}

func sumOutlays(outlays []Outlay) (total Outlay) {
	for _, outlay := range outlays {
		total.Cost, total.Passes = total.Cost+outlay.Cost, total.Passes+outlay.Passes
	}
	return total
}
