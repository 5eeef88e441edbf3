package web

import (
	"math"
	"slices"
	"strconv"
)

// scale is an axis for amounts that are not negative. It starts at zero, unless
// they lie so far apart that only a logarithmic one can show them all.
type scale struct {
	Log       bool
	Ticks     []tick
	low, high float64
}

type tick struct {
	// At runs from 0 to 1.
	At    float64
	Label string
}

func newScale(values []float64, label func(float64) string) scale {
	const widestLinear = 25
	least, most := slices.Min(values), slices.Max(values)
	s := scale{Log: least > 0 && most > widestLinear*least}
	stops := linearStops(most)
	if s.Log {
		stops = powerStops(least, most)
	}
	s.low, s.high = stops[0], stops[len(stops)-1]
	for _, stop := range stops {
		s.Ticks = append(s.Ticks, tick{s.at(stop), label(stop)})
	}
	return s
}

// mostSteps keeps the labels of an axis apart on a phone.
const mostSteps = 4

func linearStops(most float64) (stops []float64) {
	if most <= 0 {
		return []float64{0, 1}
	}
	power := math.Pow(10, math.Floor(math.Log10(most/mostSteps)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power*mostSteps >= most {
			step = factor * power
		}
	}
	for i := 0.0; i <= math.Ceil(most/step); i++ {
		stops = append(stops, i*step)
	}
	return stops
}

func powerStops(least, most float64) (stops []float64) {
	first, last := math.Floor(math.Log10(least)), math.Ceil(math.Log10(most))
	step := math.Ceil((last - first) / mostSteps)
	for power := first; power < last+step; power += step {
		stops = append(stops, math.Pow(10, power))
	}
	return stops
}

func (s scale) at(value float64) float64 {
	if s.Log {
		return math.Log(value/s.low) / math.Log(s.high/s.low)
	}
	return value / s.high
}

// Anchor keeps the labels at the ends of an axis within it.
func (t tick) Anchor() string {
	switch t.At {
	case 0:
		return "start"
	case 1:
		return "end"
	}
	return "middle"
}

// round writes a tick's value without the noise of binary fractions.
func round(value float64) string { return strconv.FormatFloat(value, 'f', -1, 32) }

func dollarTick(usd float64) string { return "$" + round(usd) }

func timeTick(milliseconds float64) string {
	if milliseconds >= 1000 {
		return round(milliseconds/1000) + " s"
	}
	return round(milliseconds) + " ms"
}
