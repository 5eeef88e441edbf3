package importer

import (
	"strings"

	"fairtrial/internal/memo"
)

// secretKind is a kind of private value.
type secretKind struct {
	// standIn has the look of the real thing, so that a model treats it as one.
	standIn string
	// grouped marks numbers, which are written in groups of digits.
	grouped bool
	// marks, if set, has the characters of which a value holds at least one.
	marks string
	// identity is the same for all spellings of one value.
	identity func(string) string
}

var (
	email = &secretKind{standIn: "person%d@example.com", marks: "@", identity: strings.ToLower}
	key   = &secretKind{standIn: "masked-key-%d", identity: strings.TrimSpace}
	card  = &secretKind{standIn: "4000-0000-%04d-%04d", marks: "0123456789", grouped: true, identity: digitsOf}
	phone = &secretKind{standIn: "+1-555-%03d-%04d", marks: "0123456789", grouped: true, identity: subscriberNumber}
)

// rule finds values of one kind. Where its pattern has a group, that is the value.
type rule struct {
	kind    *secretKind
	pattern memo.Pattern
	// accepts, if set, decides on a match that is not already known to be private.
	accepts func(candidate) bool
}

const (
	secretNames    = `(?:api[_ -]?key|access[_ -]?key|secret[_ -]?key|private[_ -]?key|secret|password|passwd|(?:access|auth|refresh|api|session)[_ -]?token)`
	shortestSecret = 6
)

var rules = []rule{
	{key, memo.Regexp(`-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`), nil},
	{key, memo.Regexp(`\b(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|gsk_|xai-|npm_|whsec_)[\w-]{16,}`), looksRandom},
	{key, memo.Regexp(`\b(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|KEY[0-9A-F]{20,}_\w+|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`), nil},
	{key, memo.Regexp(`://[^\s:/@]+:([^\s/@]+)@`), nil},
	{email, memo.Regexp(`[\p{Latin}\d_][\p{Latin}\d._%+'-]*@[\p{Latin}\d-]+(?:\.[\p{Latin}\d-]+)*\.[a-zA-Z]{2,}`), nil},
	{key, memo.Regexp(`(?i)(?:\bbearer |(?:` + secretNames + `|token)["']?(?: is:? |\s*[:=]\s*)["'\x60]?)([^\s"'\x60,;&]{5,}[^\s"'\x60,;&.)])`), looksRandom},
	{card, memo.Regexp(`\b(?:\d{4}(?:[ \x{a0}-]\d{4}){3}(?:[ -]\d{3}\b)?|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{13,19})`), isCard},
	{phone, memo.Regexp(`(?:\+1[ .-]?|\b1[ .-])?(?:\(\d{3}\)[ .-]?|\b\d{3}[ .-])\d{3}[ .-]\d{4}`), isPhone},
	{phone, memo.Regexp(`(?:\+|\(|\b)\d{1,15}\)?(?:[ \x{a0}./-]?\(\d{1,4}\)\d{0,8}|[ \x{a0}.-]\d{1,10}){0,6}`), isOtherPhone},
}

// knownKeyRules look at every word, for a key that a label has given away elsewhere.
var knownKeyRules = []rule{
	{key, memo.Regexp(`[^\s"'\x60,;&:=(]{5,}[^\s"'\x60,;&:=.)?]`), onlyIfKnown},
	{key, memo.Regexp(`[\w-]{6,}`), onlyIfKnown},
}

var (
	secretMember = memo.Regexp(`(?i)` + secretNames + `$`)
	phoneCue     = memo.Regexp(`(?i)(?:phone|\btel\b|mobile|\bcell|\bfax|whatsapp|\bsms|\b(?:call|text|reach|ring) (?:me|us|him|her|them))[^\d\n]{0,20}$`)
	otherCue     = memo.Regexp(`(?i)(?:(?:\b|_)(?:order|invoice|tracking|ticket|booking|reference|ref|sku|isbn|serial|transaction|amount|total|price|balance)` +
		`(?:[ _-]?(?:id|number|no))?s?(?: is)?["'.: #=]*|[#$€£¥] ?)$`)
	joinedBefore = memo.Regexp(`(?:\w|\w-|\d[.,/:])$`)
	joinedAfter  = memo.Regexp(`^(?:[0-9A-WYZa-wyz_]|[-.,/:]\d)`) // an x starts an extension
	dateOrAmount = memo.Regexp(`(?:^|\s)(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{4})(?:\s|$)|^\+?[\d ]+\.\d+$|^\+?\d{1,3}(?:\.\d{3})+$`)
	cardIssuer   = memo.Regexp(`^(?:[3-6]|2[2-7]\d{14}$)`)
)

// candidate is a match, in its surroundings.
type candidate struct {
	text       string
	start, end int
	member     string
}

func (c candidate) value() string { return c.text[c.start:c.end] }

// before is the text that leads up to the value, with the member's name.
func (c candidate) before() string {
	const reach = 40
	return c.member + " " + c.text[max(c.start-reach, 0):c.start]
}

// standsAlone is false for a part of a longer code, date or amount, such as ORD-415-555-0134.
func (c candidate) standsAlone() bool {
	return !joinedBefore.MatchString(c.text[max(c.start-2, 0):c.start]) && !joinedAfter.MatchString(c.text[c.end:])
}

func (c *candidate) dropLastGroup() bool {
	last := strings.LastIndex(c.value(), " ")
	if last > 0 {
		c.end = c.start + last
	}
	return last > 0
}

func onlyIfKnown(candidate) bool { return false }

// looksRandom tells a key from a word.
func looksRandom(c candidate) bool {
	value := c.value()
	return digitsOf(value) != "" || value[1:] != strings.ToLower(value[1:])
}

func isCard(c candidate) bool {
	digits := digitsOf(c.value())
	named := strings.Contains(strings.ToLower(c.before()), "card")
	return len(digits) >= 13 && (named || cardIssuer.MatchString(digits) && passesLuhn(digits)) && !otherCue.MatchString(c.before())
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2/10 + digit*2%10
		}
		sum += digit
	}
	return sum%10 == 0
}

func isPhone(c candidate) bool {
	return len(digitsOf(c.value())) >= 10 && !otherCue.MatchString(c.before())
}

// isOtherPhone wants a country code, a trunk 0 with groups, or a word such as "phone" before it.
func isOtherPhone(c candidate) bool {
	value, digits := c.value(), digitsOf(c.value())
	switch {
	case len(digits) < 7 || len(digits) > 15 || dateOrAmount.MatchString(value) || otherCue.MatchString(c.before()):
		return false
	case value[0] == '+':
		return len(digits) >= 9
	case digits[0] == '0' && value != digits && len(digits) >= 10 && len(digits) <= 12:
		return true
	}
	return phoneCue.MatchString(c.before())
}

// subscriberNumber leaves out the country code or trunk prefix, which come and go.
func subscriberNumber(text string) string {
	const kept, longest = 9, 13
	digits := digitsOf(text)
	if len(digits) > longest {
		return digits
	}
	return digits[max(len(digits)-kept, 0):]
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
