package business

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Digest identifies the evidence, so that a kit can be matched to its business.
func (b *Business) Digest() string {
	digest := sha256.New()
	for _, document := range b.Evidence {
		fmt.Fprintf(digest, "%q %d\n%s", document.Path, len(document.Text), document.Text)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// ClientFacts lists the facts that only the client knows.
func (b *Business) ClientFacts() (facts []Fact) {
	for _, fact := range b.Facts {
		if fact.ClientOnly {
			facts = append(facts, fact)
		}
	}
	return facts
}
