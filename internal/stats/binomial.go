package stats

import "math"

// negligible is the chance below which an outcome is left out of a sum.
const negligible = 1e-40

// binomial gives the chances of first, first+1, ... successes in n trials,
// leaving out the tails whose chances are at most floor.
func binomial(n int, p, floor float64) (first int, chances []float64) {
	if p >= 1 {
		return n, []float64{1}
	}
	odds := p / (1 - p)
	first = int(float64(n+1) * p) // the likeliest count
	logChance := logFactorial(n) - logFactorial(first) - logFactorial(n-first) +
		float64(first)*math.Log(p) + float64(n-first)*math.Log1p(-p)
	chance := math.Exp(logChance)
	for ; first > 0; first-- {
		lower := chance * float64(first) / float64(n-first+1) / odds
		if lower <= floor {
			break
		}
		chance = lower
	}
	for k := first; k <= n && chance > floor; k++ {
		chances = append(chances, chance)
		chance *= odds * float64(n-k) / float64(k+1)
	}
	return first, chances
}

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}
