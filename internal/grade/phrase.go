package grade

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var (
	typography = strings.NewReplacer(
		"‘", "'", "’", "'", "“", `"`, "”", `"`,
		"‐", "-", "‒", "-", "–", "-", "—", "-", "−", "-",
		"\u200b", "", "\u00ad", "", "\u2060", "", "\ufeff", "", "**", "", `\_`, "_",
	)
	// A comma that touches other text on either side marks a row of CSV, and comes along to fail the next pattern.
	digitsAndCommas = regexp.MustCompile(`,?\d+(?:,\d+)+(?:,\pL)?`)
	thousands       = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+$`)
	// SI style sets thousands apart with a thin space, which NFKC would make a plain one.
	thinThousands = regexp.MustCompile(`\b[1-9]\d{0,2}(?:[\x{2009}\x{202f}]\d{3})+\b`)
	thinSpaces    = strings.NewReplacer("\u2009", "", "\u202f", "")
	zeroFraction  = regexp.MustCompile(`^\.0+`)
)

// fold removes the differences that a reader would not count: letter case,
// Unicode form, typographic marks, bold, spacing and thousands separators.
func fold(text string) string {
	if strings.ContainsAny(text, "\u2009\u202f") {
		text = thinThousands.ReplaceAllStringFunc(text, thinSpaces.Replace)
	}
	text = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
	text = strings.Join(strings.Fields(typography.Replace(text)), " ")
	return digitsAndCommas.ReplaceAllStringFunc(text, func(number string) string {
		if thousands.MatchString(number) {
			return strings.ReplaceAll(number, ",", "")
		}
		return number
	})
}

// HasPhrase reports whether the text holds the phrase as whole words.
func HasPhrase(text, phrase string) bool { return hasFolded(fold(text), fold(phrase), false) }

// findAny returns the first of the phrases that folded text holds.
func findAny(folded string, phrases Phrases, substring bool) (string, bool) {
	for _, phrase := range phrases {
		if hasFolded(folded, fold(phrase), substring) {
			return phrase, true
		}
	}
	return "", false
}

func hasFolded(text, phrase string, substring bool) bool {
	for from := 0; phrase != ""; {
		offset := strings.Index(text[from:], phrase)
		if offset < 0 {
			break
		}
		start := from + offset
		if substring || (startsWord(text[:start], phrase) && endsWord(phrase, text[start+len(phrase):])) {
			return true
		}
		from = start + 1
	}
	return false
}

func startsWord(before, phrase string) bool {
	edge, _ := utf8.DecodeRuneInString(phrase)
	next, size := utf8.DecodeLastRuneInString(before)
	beyond, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
	return !continuesWord(edge, next, beyond)
}

func endsWord(phrase, after string) bool {
	edge, _ := utf8.DecodeLastRuneInString(phrase)
	if unicode.IsDigit(edge) && !strings.Contains(phrase, ".") { // 51 is found in 51.00
		after = after[len(zeroFraction.FindString(after)):]
	}
	next, size := utf8.DecodeRuneInString(after)
	beyond, _ := utf8.DecodeRuneInString(after[size:])
	return !continuesWord(edge, next, beyond)
}

// continuesWord reports whether the two characters outside a phrase's edge make
// it part of a longer word or number, as in 2024, 4.5 or next_cursor.
func continuesWord(edge, next, beyond rune) bool {
	switch {
	case !inWord(edge):
		return false
	case next == '.':
		return unicode.IsDigit(edge) && unicode.IsDigit(beyond)
	case next == '_':
		return inWord(beyond)
	}
	return inWord(next)
}

// inWord is false for scripts that put no spaces around words or their particles.
func inWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer)
	return !unspaced && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Mc, r))
}
