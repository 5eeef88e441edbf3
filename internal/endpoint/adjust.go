package endpoint

import (
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/memo"
)

const renamedTokenLimit = "renamed max_tokens to max_completion_tokens"

func dropped(name string) string { return "dropped " + name }

var (
	refusesParameter = memo.Regexp(`(?i)unsupported|support|invalid|unknown|unrecogni[sz]ed|unexpected|not (permitted|allowed)|can ?not|must be|too large|deprecated|unavailable`)
	offersNewName    = memo.Regexp(`(?i)(use|try) .?max_completion_tokens|max_completion_tokens.? instead`)
	// A validation error may quote the whole request, which names every field.
	quotesRequest = memo.Regexp(`["']role\\?["']`)
	// Servers call some fields by the name of a part.
	otherNames = map[string]string{"response_format": "json_schema", "stream_options": "include_usage"}
)

// adjustmentFor says how to change one of our own defaults that a refusal names.
func adjustmentFor(exchange *chat.Exchange, ours []string) string {
	message := strings.ToLower(exchange.Error)
	if exchange.Outcome != chat.Rejected || !refusesParameter.MatchString(message) || quotesRequest.MatchString(message) {
		return ""
	}
	for _, name := range ours {
		otherName, hasOther := otherNames[name]
		switch named := strings.Contains(message, name) || (hasOther && strings.Contains(message, otherName)); {
		case named && name == "max_tokens" && offersNewName.MatchString(message):
			return renamedTokenLimit
		case named:
			return dropped(name)
		}
	}
	return ""
}

// Adjust applies a recorded adjustment to all later requests.
func (m *Model) Adjust(adjustment string) { m.adjustments.Store(adjustment, true) }

func (m *Model) adjusted(adjustment string) bool {
	_, made := m.adjustments.Load(adjustment)
	return made
}
