package stats

import (
	"testing"

	"fairtrial/internal/seeded"
)

// decidedShare simulates two candidates that pass 70% of tasks of varied size.
func decidedShare(tasks int, priceRatio float64) float64 {
	const runs = 2000
	random, decided := seeded.New(1, "cost per pass"), 0
	outlay := func(size float64) Outlay {
		o := Outlay{Cost: size * float64(random.Between(80, 120))}
		if random.Chance(0.7) {
			o.Passes = 1
		}
		return o
	}
	for range runs {
		var a, b []Outlay
		for range tasks {
			size := float64(random.Between(1, 5))
			a, b = append(a, outlay(size)), append(b, outlay(size*priceRatio))
		}
		if CompareCostPerPass(a, b) < 0.05 {
			decided++
		}
	}
	return float64(decided) / runs
}

func TestCostPerPassFindsRealGapsAndFewFalseOnes(t *testing.T) {
	for _, tasks := range []int{10, 15, 100} {
		if share := decidedShare(tasks, 1); share > 0.055 {
			t.Errorf("%d tasks: equal candidates are told apart in %.3f of runs", tasks, share)
		}
	}
	if share := decidedShare(15, 4); share < 0.95 {
		t.Errorf("four times the price is found in only %.3f of runs", share)
	}
}
