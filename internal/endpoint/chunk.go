package endpoint

import (
	"encoding/json"

	"fairtrial/internal/chat"
)

// chunk is one event of a stream, or a whole completion.
type chunk struct {
	Choices  []choice        `json:"choices"`
	Usage    *wireUsage      `json:"usage"`
	Provider string          `json:"provider"`
	Error    json.RawMessage `json:"error"`
}

type choice struct {
	Delta        delta           `json:"delta"`
	Message      *delta          `json:"message"`
	FinishReason string          `json:"finish_reason"`
	Usage        *wireUsage      `json:"usage"`
	Error        json.RawMessage `json:"error"`
}

type delta struct {
	Content   content           `json:"content"`
	Refusal   string            `json:"refusal"`
	ToolCalls []json.RawMessage `json:"tool_calls"`
	chat.Thought
}

type wireUsage struct {
	Prompt     *int `json:"prompt_tokens"`
	Completion *int `json:"completion_tokens"`
	Total      int  `json:"total_tokens"`
	Details    struct {
		Cached *int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	CacheHits *int `json:"prompt_cache_hit_tokens"`
	Cached    *int `json:"cached_tokens"`
}

// tokens is nil where the server counted nothing; no prompt has zero tokens.
func (u *wireUsage) tokens() *chat.Usage {
	if u == nil || u.Prompt == nil || u.Completion == nil || *u.Prompt+*u.Completion <= 0 {
		return nil
	}
	// Some servers bill thinking, but count it in the total alone.
	usage := &chat.Usage{Input: *u.Prompt, Output: max(*u.Completion, u.Total-*u.Prompt)}
	for _, cached := range []*int{u.Cached, u.CacheHits, u.Details.Cached} {
		if cached != nil {
			usage.Cached = cached
		}
	}
	return usage
}

func isSet(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }
