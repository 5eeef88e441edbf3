package endpoint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"fairtrial/internal/chat"
)

// replay answers from a stored exchange. A failure is given again too, so that
// the program takes the path that it took before.
func (r *Inbound) replay(exchange *chat.Exchange, w http.ResponseWriter) {
	status, body := cmp.Or(exchange.HTTPStatus, http.StatusOK), exchange.Raw
	switch whole := isWhole(exchange); {
	case whole && r.rebuildable():
		body = r.rebuild(exchange)
	case !whole && status/100 == 2:
		status, body = statusFor(exchange), string(errorBody(string(exchange.Outcome), exchange.Error))
	}
	w.Header().Set("Content-Type", "application/json")
	if status/100 == 2 && !strings.HasPrefix(strings.TrimSpace(body), "{") {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // a client may hang up
}

// completion is a whole reply, or one chunk of it, as we write it.
type completion struct {
	ID      string          `json:"id"`
	Object  string          `json:"object"`
	Created int             `json:"created"`
	Model   string          `json:"model"`
	Choices []writtenChoice `json:"choices"`
	Usage   *wireUsage      `json:"usage,omitempty"`
}

type writtenChoice struct {
	Index        int           `json:"index"`
	Message      *writtenDelta `json:"message,omitempty"`
	Delta        *writtenDelta `json:"delta,omitempty"`
	FinishReason *string       `json:"finish_reason"`
}

type writtenDelta struct {
	Role      chat.Role   `json:"role,omitempty"`
	Content   *string     `json:"content"`
	ToolCalls []chat.Call `json:"tool_calls,omitempty"`
	chat.Thought
}

func (c completion) event() string { return fmt.Sprintf("data: %s\n\n", chat.JSON(c)) }

const doneEvent = "data: [DONE]\n\n"

func (r *Inbound) rebuild(exchange *chat.Exchange) string {
	sent := AsSent(exchange)
	message := &writtenDelta{Role: chat.Assistant, ToolCalls: sent.ToolCalls, Thought: sent.Thought}
	if sent.Content != "" || len(sent.ToolCalls) == 0 {
		message.Content = &sent.Content
	}
	reason := new(cmp.Or(exchange.FinishReason, "stop"))
	reply := completion{ID: "chatcmpl-" + exchange.Key, Object: "chat.completion", Model: r.Model}
	if !r.streams() {
		reply.Choices, reply.Usage = []writtenChoice{{Message: message, FinishReason: reason}}, usageOnWire(exchange.Usage)
		return string(chat.JSON(reply))
	}
	message.ToolCalls = nil
	for i, call := range sent.ToolCalls {
		message.ToolCalls = append(message.ToolCalls, indexed(call, i))
	}
	reply.Object, reply.Choices = "chat.completion.chunk", []writtenChoice{{Delta: message}}
	stream := reply.event()
	reply.Choices = []writtenChoice{{Delta: &writtenDelta{}, FinishReason: reason}}
	stream += reply.event()
	if r.asksForUsage() && exchange.Usage != nil {
		reply.Choices, reply.Usage = []writtenChoice{}, usageOnWire(exchange.Usage)
		stream += reply.event()
	}
	return stream + doneEvent
}

// AsSent is the reply as its server gave it: a call that we read out of the text stays there.
func AsSent(exchange *chat.Exchange) chat.Message {
	message := exchange.Echo()
	if !exchange.CallsInText {
		message.ToolCalls = exchange.Calls
	}
	return message
}

// indexed makes a call into a fragment of a stream.
func indexed(call chat.Call, index int) chat.Call {
	extra := map[string]json.RawMessage{"index": chat.JSON(index)}
	for name, value := range call.Extra {
		extra[name] = value
	}
	call.Extra = extra
	return call
}

func usageOnWire(usage *chat.Usage) *wireUsage {
	if usage == nil {
		return nil
	}
	wire := &wireUsage{Prompt: &usage.Input, Completion: &usage.Output, Total: usage.Input + usage.Output}
	wire.Details.Cached = usage.Cached
	return wire
}
