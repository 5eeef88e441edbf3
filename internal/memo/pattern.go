package memo

import (
	"regexp"
	"sync"
)

// Pattern gives a regular expression that is compiled when it is first used.
// Compiling them all at start-up would cost every command some milliseconds.
type Pattern func() *regexp.Regexp

// Regexp is regexp.MustCompile, put off.
func Regexp(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// MatchString is the regular expression's.
func (p Pattern) MatchString(text string) bool { return p().MatchString(text) }

// FindStringSubmatch is the regular expression's.
func (p Pattern) FindStringSubmatch(text string) []string { return p().FindStringSubmatch(text) }
