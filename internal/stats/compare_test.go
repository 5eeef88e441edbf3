package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomCounts(random *rand.Rand, tasks, fewestTrials, mostTrials int) []Count {
	counts := make([]Count, tasks)
	for i := range counts {
		trials := fewestTrials + random.IntN(mostTrials-fewestTrials+1)
		counts[i] = Count{random.IntN(trials + 1), trials}
	}
	return counts
}

func TestCompareMatchesEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for round := range 100 {
		a, b := randomCounts(random, 12, 0, 1+round/2), randomCounts(random, 12, 0, 1+round/2)
		sums := []float64{0}
		for i := range a {
			if a[i].Trials == 0 || b[i].Trials == 0 {
				continue
			}
			gap := a[i].mean() - b[i].mean()
			for j, sum := range sums {
				sums = append(sums, sum-gap)
				sums[j] = sum + gap
			}
		}
		want := 0.0
		for _, sum := range sums {
			if math.Abs(sum) >= math.Abs(sums[0])-1e-12 {
				want += 1 / float64(len(sums))
			}
		}
		if got := Compare(a, b); math.Abs(got.P-want) > 1e-9 {
			t.Errorf("Compare(%v, %v) = %+v, want p = %v", a, b, got, want)
		}
	}
}

func TestLargeComparisonsApproachTheNormalCurve(t *testing.T) {
	for _, c := range []struct {
		tasks, fewest, most int
		approximate         bool
	}{{100_000, 1, 1, false}, {100_000, 4, 4, false}, {1000, 1, 5, false}, {100, 1, 50, true}, {100_000, 1, 50, true}} {
		random := rand.New(rand.NewPCG(4, 0))
		a, b := randomCounts(random, c.tasks, c.fewest, c.most), randomCounts(random, c.tasks, c.fewest, c.most)
		squares := 0.0
		for i := range a {
			squares += math.Pow(a[i].mean()-b[i].mean(), 2)
		}
		got := Compare(a, b)
		want := math.Erfc(math.Abs(got.Difference) * float64(c.tasks) / math.Sqrt(2*squares))
		if math.Abs(got.P-want) > 0.01 || got.Approximate != c.approximate {
			t.Errorf("%+v: got %+v, want p near %v", c, got, want)
		}
	}
}

func BenchmarkCompareUnevenTrials(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 0))
	x, y := randomCounts(random, 100_000, 1, 12), randomCounts(random, 100_000, 1, 12)
	for b.Loop() {
		Compare(x, y)
	}
}

func TestTasksNeededAtTheExtremes(t *testing.T) {
	if _, ok := TasksNeeded(0, 0.2); ok {
		t.Error("no number of tasks finds a difference of 0")
	}
	if n, _ := TasksNeeded(-1, 0); n != 6 {
		t.Errorf("a clean sweep needs 6 tasks, got %d", n)
	}
	n, _ := TasksNeeded(0.02, 0.2)
	if power := newPowerCurve(0.02, 0.2).power(n); n < maxExactTasks || math.Abs(power-wantedPower) > 0.01 {
		t.Errorf("the approximation gave %d tasks, with power %v", n, power)
	}
}
