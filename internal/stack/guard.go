package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"fairtrial/internal/agent"
	"fairtrial/internal/chat"
	"fairtrial/internal/endpoint"
	"fairtrial/internal/toolcall"
)

// Guard watches one episode's exchanges for tools that never reached the model
// and for a prompt or reply that its window cut, and ends the episode with a
// fault. It goes by stored counts alone, so a replay ends as the first play did.
func Guard(asker endpoint.Asker, server Fingerprint, probe Probe, protocol agent.Protocol) endpoint.Asker {
	if !probe.Trusted() {
		return asker
	}
	return &guard{asker: asker, server: server, probe: probe, words: probe.wordCounter(), toolsInDoubt: protocol == agent.Native && probe.ToolsDropped()}
}

type guard struct {
	asker  endpoint.Asker
	server Fingerprint
	probe  Probe
	words  func(text string) int
	// toolsInDoubt lasts until the server parses a call.
	toolsInDoubt bool

	// sent is the last request's history, size its measure, and earlier the requests that it extends.
	sent    []chat.Message
	size    size
	earlier []counted
}

// size bounds the tokens of some messages.
type size struct {
	// words is at most the tokens that any template keeps, and bytes at least all of them.
	words, bytes int
	// reasoning is at least the tokens that a template may strip later.
	reasoning int
}

type counted struct {
	size
	tokens   int
	provider string
	lastRole chat.Role
}

func (g *guard) Ask(ctx context.Context, request endpoint.Request) (chat.Exchange, error) {
	exchange, err := g.asker.Ask(ctx, request)
	if err != nil || (!exchange.Outcome.Replied() && !exchange.ReasonedOnly()) {
		return exchange, err
	}
	if g.toolsInDoubt = g.toolsInDoubt && !parsedByServer(&exchange); g.toolsInDoubt && len(request.Tools) > 0 {
		return exchange, ToolsDropped.Fault(g.server.Server, g.probe.DropEvidence())
	}
	if exchange.Usage == nil || exchange.Usage.Input <= 0 || len(request.Messages) == 0 {
		return exchange, nil
	}
	g.follow(request.Messages)
	now := counted{g.size, exchange.Usage.Input, exchange.Provider, request.Messages[len(request.Messages)-1].Role}
	if evidence := cmp.Or(g.cut(now, request.Tools), g.outgrown(&exchange)); evidence != "" {
		return exchange, PromptTruncated.Fault(g.server.Server, evidence)
	}
	g.earlier = append(g.earlier, now)
	return exchange, nil
}

// follow measures the new messages. After our own compaction it starts afresh.
func (g *guard) follow(messages []chat.Message) {
	same := func(a, b chat.Message) bool {
		return a.Role == b.Role && a.Content == b.Content && slices.EqualFunc(a.ToolCalls, b.ToolCalls, sameCall)
	}
	if len(messages) < len(g.sent) || !slices.EqualFunc(g.sent, messages[:len(g.sent)], same) {
		g.sent, g.size, g.earlier = nil, size{}, nil
	}
	for i := range messages[len(g.sent):] {
		g.size.add(&messages[len(g.sent)+i], g.words)
	}
	g.sent = messages
}

func sameCall(a, b chat.Call) bool { return a.Name == b.Name && a.Arguments == b.Arguments }

// framing is more tokens than a template puts around a message, a call or a thought.
const framing = 64

func (s *size) add(message *chat.Message, words func(string) int) {
	visible, thought := message.Content, len(message.Reasoning)+len(message.ReasoningContent)+len(message.ExtraContent)
	if message.Role == chat.Assistant {
		if answer, inline := toolcall.SplitReasoning(visible); inline != "" {
			visible, thought = answer, thought+len(inline)
		}
	}
	for _, detail := range message.ReasoningDetails {
		thought += len(detail)
	}
	for _, call := range message.ToolCalls {
		s.bytes += len(call.Name) + len(call.Arguments) + framing
		for _, signature := range call.Extra {
			thought += len(signature)
		}
	}
	if thought > 0 {
		s.reasoning += thought + framing
	}
	if s.bytes += len(visible) + thought + framing; len(message.ToolCalls) == 0 { // many templates omit the text beside a call
		s.words += words(visible)
	}
}

// slack keeps a few tokens either way from being evidence.
const slack = 16

// cut gives the evidence that the server shortened a prompt, if that is firm.
func (g *guard) cut(now counted, tools []chat.Tool) string {
	window := g.server.Context
	switch {
	case now.tokens+slack < now.words/2:
		return fmt.Sprintf("the server counted %d tokens in a prompt of at least %d words", now.tokens, now.words)
	case g.server.Server == Ollama && window > 0 && (now.tokens == window || now.tokens == window-1):
		return fmt.Sprintf("the prompt was cut to the server's window of %d tokens", window)
	}
	for _, then := range slices.Backward(g.earlier) {
		fits := window > 0 && then.tokens+now.bytes-then.bytes < window
		least := then.tokens - then.reasoning + (now.words-then.words)/2 - slack
		if fits || now.tokens >= least || then.provider != now.provider {
			continue
		}
		// Some templates list the tools only when the user spoke last.
		if then.lastRole == now.lastRole || len(tools) == 0 || now.tokens < least-len(chat.JSON(tools))-framing*len(tools) {
			return fmt.Sprintf("the history grew, but the server's count went from %d to %d tokens", then.tokens, now.tokens)
		}
	}
	return ""
}

// outgrown gives the evidence that the window filled while the model wrote. No
// server calls that an error: llama.cpp ends the reply as if at the token
// limit, and Ollama forgets the start of the prompt and goes on.
func (g *guard) outgrown(exchange *chat.Exchange) string {
	window, usage := g.server.Context, exchange.Usage
	total := usage.Input + usage.Output
	stopped := exchange.Outcome == chat.Truncated && total >= window-1
	shifted := g.server.Server == Ollama && total > window
	if window == 0 || !stopped && !shifted {
		return ""
	}
	return fmt.Sprintf("a prompt of %d tokens and a reply of %d filled the server's window of %d", usage.Input, usage.Output, window)
}

// Words counts the words that hold a letter or digit. Tokenizers give each at least one token.
func Words(text string) (words int) {
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			words++
		}
	}
	return words
}

// pieces is Words with punctuation parting them too, so that a line of JSON is not one word.
func pieces(text string) (words int) {
	parts := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for range strings.FieldsFuncSeq(text, parts) {
		words++
	}
	return words
}
