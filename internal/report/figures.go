package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"fairtrial/internal/stats"
)

// dash stands for a figure that is unknown.
const dash = "–"

// Percent shows a rate. It never rounds to none or all what is not.
func Percent(rate float64) string { return hundredths(rate) + "%" }

func hundredths(rate float64) string {
	exact := 100 * rate
	rounded := math.Round(exact)
	if gap := exact - rounded; (rounded == 0 || rounded == 100) && math.Abs(gap) > 1e-6 {
		return fmt.Sprintf("%.1f", rounded+math.Copysign(max(math.Abs(gap), 0.1), gap))
	}
	return fmt.Sprintf("%.0f", exact)
}

// known formats a figure, or gives the dash.
func known[T any](figure *T, format func(T) string) string {
	if figure == nil {
		return dash
	}
	return format(*figure)
}

// Interval shows a rate with its interval.
func Interval(e stats.Estimate) string {
	return fmt.Sprintf("%s (%s–%s)", Percent(e.Value), hundredths(e.Low), hundredths(e.High))
}

func points(difference float64) string {
	if math.Round(100*difference) == 0 {
		return "0"
	}
	return fmt.Sprintf("%+.0f", 100*difference)
}

func twoPlaces(value float64) string { return fmt.Sprintf("%.2f", value) }

func probability(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return strconv.FormatFloat(p, 'g', 2, 64)
}

// Duration shows a time.
func Duration(milliseconds float64) string {
	switch {
	case milliseconds < 10:
		return fmt.Sprintf("%.1f ms", milliseconds)
	case milliseconds < 1000:
		return fmt.Sprintf("%.0f ms", milliseconds)
	case milliseconds >= 100_000:
		return fmt.Sprintf("%.0f s", milliseconds/1000)
	}
	return fmt.Sprintf("%.1f s", milliseconds/1000)
}

func spread(s Spread) string { return Duration(s.P50) + " / " + Duration(s.P95) }

// Dollars shows three significant digits, and at least cents.
func Dollars(amount *float64) string {
	return known(amount, func(usd float64) string {
		if usd <= 0 {
			return "$0"
		}
		return fmt.Sprintf("$%.*f", max(2, 2-int(math.Floor(math.Log10(usd)))), usd)
	})
}

// Plural counts a noun.
func Plural(count int, noun string) string {
	if stem, endsInY := strings.CutSuffix(noun, "y"); count != 1 && endsInY {
		noun = stem + "ies"
	} else if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
