// Package seeded gives random choices that are the same for a seed in every
// release. The standard library promises that only of its raw generators, not
// of the ranges and shuffles built on them.
package seeded

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
)

// Source is one stream of choices.
type Source struct{ generator *rand.ChaCha8 }

// New starts the stream for a seed and a label. Streams with different labels
// are independent, so drawing more from one never shifts another.
func New(seed uint64, label string) *Source {
	return &Source{rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%s", seed, label)))}
}

// Below returns a number from 0 to n-1.
func (s *Source) Below(n int) int { return int(s.generator.Uint64() % uint64(n)) }

// Between returns a number from low to high, both included.
func (s *Source) Between(low, high int) int { return low + s.Below(high-low+1) }

// Chance is true with the given probability.
func (s *Source) Chance(probability float64) bool {
	return float64(s.generator.Uint64()>>11)/(1<<53) < probability
}

// Pick returns one of the items.
func Pick[T any](s *Source, items []T) T { return items[s.Below(len(items))] }

// Shuffled returns the items in random order, leaving the argument as it is.
func Shuffled[T any](s *Source, items []T) []T {
	shuffled := append([]T(nil), items...)
	for i := len(shuffled) - 1; i > 0; i-- {
		j := s.Below(i + 1)
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	}
	return shuffled
}
