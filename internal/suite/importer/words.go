package importer

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"fairtrial/internal/chat"
)

//go:embed words.yaml
var wordsFile []byte

type vocabulary struct {
	Roles   map[chat.Role][]string
	Columns map[column][]string
}

var words = sync.OnceValue(func() (v vocabulary) {
	if err := yaml.Unmarshal(wordsFile, &v); err != nil {
		panic(err) // the file is ours
	}
	return v
})

// plain lets conversation_id be typed "Conversation ID" too.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(name))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// joined puts a blank line between two texts, if there are two.
func joined(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
