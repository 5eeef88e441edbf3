package endpoint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"fairtrial/internal/chat"
)

// translator puts another API's reply into chat completion form, so that one
// reader times, classifies and prices them all. The program never sees this
// form. What a translator does not understand it leaves for the reader to judge.
type translator interface {
	// event turns one event's data into lines of a stream.
	event(data []byte) []byte
	whole(body []byte) []byte
}

func (a API) translator() translator {
	switch a {
	case Messages:
		return new(messagesReply)
	case Responses:
		return new(responsesReply)
	}
	return nil
}

// piece is part of a reply, or all of it.
type piece struct {
	text, reasoning string
	calls           []chat.Call
	finish          string
	usage           *chat.Usage
}

func (p piece) completion() completion {
	delta := &writtenDelta{Content: &p.text, ToolCalls: p.calls, Thought: chat.Thought{Reasoning: p.reasoning}}
	return completion{Choices: []writtenChoice{{Delta: delta, FinishReason: &p.finish}}, Usage: usageOnWire(p.usage)}
}

func (p piece) event() []byte { return []byte(p.completion().event()) }

func asEvent(data []byte) []byte { return fmt.Appendf(nil, "data: %s\n", data) }

// messagesReply reads Anthropic's Messages API.
type messagesReply struct {
	usage messagesUsage
	// inCall says that the open block is a call for the program, not for one of the server's own tools.
	inCall bool
}

type messagesUsage struct {
	Input        int  `json:"input_tokens"`
	CacheWritten int  `json:"cache_creation_input_tokens"`
	CacheRead    *int `json:"cache_read_input_tokens"`
	Output       int  `json:"output_tokens"`
}

// tokens adds up the input, which this API counts in three parts.
func (u *messagesUsage) tokens() *chat.Usage {
	return &chat.Usage{Input: u.Input + u.CacheWritten + *cmp.Or(u.CacheRead, new(0)), Cached: u.CacheRead, Output: u.Output}
}

// messagesBlock is a content block, or a change to one or to the message.
type messagesBlock struct {
	Type, ID, Name, Text, Thinking string
	Input                          json.RawMessage
	PartialJSON                    string `json:"partial_json"`
	StopReason                     string `json:"stop_reason"`
}

func messagesFinish(reason string) string {
	switch reason {
	case "end_turn", "stop_sequence":
		return "stop"
	case "refusal":
		return "content_filter"
	}
	return reason
}

func (m *messagesReply) event(data []byte) []byte {
	var event struct {
		Type    string
		Index   int
		Message struct{ Usage *messagesUsage }
		Block   messagesBlock `json:"content_block"`
		Delta   messagesBlock
		Usage   *messagesUsage
	}
	event.Message.Usage, event.Usage = &m.usage, &m.usage // later counts replace earlier ones
	if json.Unmarshal(data, &event) != nil {
		return asEvent(data)
	}
	part := piece{text: event.Block.Text + event.Delta.Text, reasoning: event.Block.Thinking + event.Delta.Thinking}
	switch event.Type {
	case "error", "":
		return asEvent(data)
	case "message_stop":
		return []byte(doneEvent)
	case "message_delta":
		part.finish = messagesFinish(event.Delta.StopReason)
	case "content_block_start":
		if m.inCall = event.Block.Type == "tool_use"; m.inCall {
			part.calls = []chat.Call{indexed(chat.Call{ID: event.Block.ID, Name: event.Block.Name}, event.Index)}
		}
	case "content_block_delta":
		if m.inCall {
			part.calls = []chat.Call{indexed(chat.Call{Arguments: event.Delta.PartialJSON}, event.Index)}
		}
	}
	part.usage = m.usage.tokens()
	return part.event()
}

func (*messagesReply) whole(body []byte) []byte {
	var message struct {
		Content    []messagesBlock
		StopReason string `json:"stop_reason"`
		Usage      messagesUsage
	}
	if json.Unmarshal(body, &message) != nil || message.Content == nil {
		return body
	}
	all := piece{finish: messagesFinish(message.StopReason), usage: message.Usage.tokens()}
	for _, block := range message.Content {
		all.text, all.reasoning = all.text+block.Text, all.reasoning+block.Thinking
		if block.Type == "tool_use" {
			all.calls = append(all.calls, indexed(chat.Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)}, len(all.calls)))
		}
	}
	return chat.JSON(all.completion())
}

// responsesReply reads OpenAI's Responses API. Deltas give the timing, and the
// last event whatever they did not bring.
type responsesReply struct {
	sawText, sawReasoning bool
	calls                 int
}

type responseObject struct {
	Output     []responseItem
	Error      json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Usage      struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached *int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	}
}

type responseItem struct {
	Type, Name       string
	CallID           string `json:"call_id"`
	Arguments        json.RawMessage
	Input            json.RawMessage
	Content, Summary chat.Content
}

// call gives a call that the program is to run. Tools that take free text, or
// are built into the API, get arguments that stand for theirs.
func (i *responseItem) call(index int) []chat.Call {
	if i.CallID == "" {
		return nil
	}
	call := chat.Call{ID: i.CallID, Name: cmp.Or(i.Name, strings.TrimSuffix(i.Type, "_call")), Arguments: plainText(i.Arguments)}
	if i.Input != nil {
		call.Arguments = string(Fields{"input": i.Input}.encode())
	}
	return []chat.Call{indexed(call, index)}
}

func (r *responsesReply) event(data []byte) []byte {
	var event struct {
		Type     string
		Delta    json.RawMessage
		Item     responseItem
		Response responseObject
	}
	if json.Unmarshal(data, &event) != nil {
		return asEvent(data)
	}
	var part piece
	switch event.Type {
	case "":
		return asEvent(data)
	case "error":
		return append([]byte("event: error\n"), asEvent(data)...)
	case "response.failed":
		return append([]byte("event: error\n"), asEvent(chat.JSON(event.Response.Error))...)
	case "response.completed", "response.incomplete":
		return append(r.rest(&event.Response).event(), doneEvent...)
	case "response.output_text.delta", "response.refusal.delta":
		r.sawText = json.Unmarshal(event.Delta, &part.text) == nil
	case "response.reasoning_text.delta", "response.reasoning_summary_text.delta":
		r.sawReasoning = json.Unmarshal(event.Delta, &part.reasoning) == nil
	case "response.output_item.done":
		part.calls = event.Item.call(r.calls)
		r.calls += len(part.calls)
		if event.Item.Type == "message" && !r.sawText {
			part.text, r.sawText = string(event.Item.Content), true
		}
	}
	return part.event()
}

func (r *responsesReply) whole(body []byte) []byte {
	var response responseObject
	if json.Unmarshal(body, &response) != nil || response.Output == nil || isSet(response.Error) {
		return body
	}
	return chat.JSON(r.rest(&response).completion())
}

// rest is what the finished response holds beyond the events so far.
func (r *responsesReply) rest(response *responseObject) piece {
	usage := &chat.Usage{Input: response.Usage.Input, Cached: response.Usage.Details.Cached, Output: response.Usage.Output}
	rest := piece{finish: cmp.Or(response.Incomplete.Reason, "stop"), usage: usage}
	if rest.finish == "max_output_tokens" {
		rest.finish = "length"
	}
	for _, item := range response.Output {
		switch {
		case item.Type == "message" && !r.sawText:
			rest.text += string(item.Content)
		case item.Type == "reasoning" && !r.sawReasoning:
			rest.reasoning += string(item.Summary + item.Content)
		case r.calls == 0:
			rest.calls = append(rest.calls, item.call(len(rest.calls))...)
		}
	}
	return rest
}
