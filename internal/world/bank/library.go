package bank

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"fairtrial/internal/chat"
	"fairtrial/internal/memo"
	"fairtrial/internal/world/bank/evidence"
	"fairtrial/internal/world/bank/policy"
)

// Edition names one generated bank.
type Edition struct {
	// Seed is written as a string, since not every JSON reader keeps 64 bits.
	Seed uint64 `json:"seed,string"`
	Size string `json:"size,omitempty"`
}

// library is a bank's evidence with the client's memo, indexed for search.
// Episodes share it, and only read it.
type library struct {
	documents []evidence.Document
	// holders lists, for each term, the positions of the documents that have it.
	holders map[string][]int
}

func openLibrary(edition Edition) (*library, error) { return libraries(string(chat.JSON(edition))) }

var libraries = memo.Func(func(key string) (*library, error) {
	var edition Edition
	if err := json.Unmarshal([]byte(key), &edition); err != nil {
		return nil, err
	}
	p, err := policy.Generate(edition.Seed, edition.Size)
	if err != nil {
		return nil, err
	}
	l := &library{documents: append(evidence.Write(p), evidence.Memo(p)), holders: map[string][]int{}}
	for position, document := range l.documents {
		for _, term := range terms(document.Text) {
			l.holders[term] = append(l.holders[term], position)
		}
	}
	return l, nil
})

// terms are a text's distinct words, in lower case and without a plural's s.
func terms(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// weight is higher for a rarer term. It is whole, so that ties are exact.
func (l *library) weight(term string) int {
	return int(100 * math.Log(1+float64(len(l.documents))/float64(1+len(l.holders[term]))))
}

type match struct {
	Path  string     `json:"path"`
	Date  policy.Day `json:"date"`
	Lines []string   `json:"lines"`
	score int
}

// search ranks by the terms in a document, and then by those that share a line.
func (l *library) search(query string) []match {
	const reranked = 200
	wanted := terms(query)
	scores := make([]int, len(l.documents))
	var found []int
	for _, term := range wanted {
		for _, position := range l.holders[term] {
			if scores[position] == 0 {
				found = append(found, position)
			}
			scores[position] += l.weight(term)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return scores[b] - scores[a] })
	matches := []match{}
	for _, position := range found[:min(len(found), reranked)] {
		document := l.documents[position]
		lines, best := l.bestLines(document.Text, wanted)
		matches = append(matches, match{document.Path, document.Date, lines, scores[position] + 2*best})
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(b.score-a.score, int(b.Date-a.Date)) })
	return matches
}

// bestLines returns the lines that match best, and the score of the first.
func (l *library) bestLines(text string, wanted []string) (lines []string, best int) {
	const shown = 3
	scores := map[string]int{}
	for line := range strings.SplitSeq(text, "\n") {
		score := 0
		for _, term := range terms(line) {
			if slices.Contains(wanted, term) {
				score += l.weight(term)
			}
		}
		if score > 0 && scores[line] == 0 {
			lines, scores[line], best = append(lines, line), score, max(best, score)
		}
	}
	slices.SortStableFunc(lines, func(a, b string) int { return scores[b] - scores[a] })
	return lines[:min(len(lines), shown)], best
}

type searchQuery struct {
	Query string `json:"query"`
	// Page is a float because the schema lets a whole number be written 2.0.
	Page float64 `json:"page"`
}

func (t *teller) searchDocuments(query searchQuery) (any, error) {
	const pageSize = 10
	matches := t.library.search(query.Query)
	from := min(len(matches), (max(int(query.Page), 1)-1)*pageSize)
	return matches[from:min(len(matches), from+pageSize)], nil
}

type page struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func (t *teller) readDocument(wanted page) (any, error) {
	document := find(t.library.documents, func(d evidence.Document) bool { return d.Path == wanted.Path })
	if document == nil {
		return nil, fmt.Errorf("there is no document %q; search_documents gives the paths", wanted.Path)
	}
	return page{document.Path, document.Text}, nil
}
