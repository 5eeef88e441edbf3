package endpoint

import (
	"encoding/json"

	"fairtrial/internal/chat"
)

// Instructions is the request's system prompt, in any of the APIs' forms.
func (r *Inbound) Instructions() string {
	for _, name := range []string{"system", "instructions"} {
		var text chat.Content
		if json.Unmarshal(r.fields[name], &text) == nil && text != "" {
			return string(text)
		}
	}
	for _, name := range []string{"messages", "input"} {
		var first [1]chat.Message
		if json.Unmarshal(r.fields[name], &first) == nil && (first[0].Role == chat.System || first[0].Role == "developer") {
			return first[0].Content
		}
	}
	return ""
}
