package toolcall

import "strings"

var reasoningTags = []struct{ opening, closing string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"[THINK]", "[/THINK]"},
}

// The tokens that frame gpt-oss's messages.
const (
	startToken   = "<|start|>"
	channelToken = "<|channel|>"
	messageToken = "<|message|>"
)

// SplitReasoning parts inline reasoning from the answer, and trims both. It
// knows a leading block (all reasoning if never closed), a block that the chat
// template opened, and gpt-oss's channels, whose calls stay in the answer.
func SplitReasoning(content string) (answer, reasoning string) {
	content = strings.TrimSpace(content)
	if strings.HasPrefix(content, channelToken) || strings.HasPrefix(content, startToken) {
		return splitChannels(content)
	}
	for _, tag := range reasoningTags {
		if block, ok := strings.CutPrefix(content, tag.opening); ok {
			reasoning, answer, _ = strings.Cut(block, tag.closing)
			return strings.TrimSpace(answer), strings.TrimSpace(reasoning)
		}
	}
	for _, tag := range reasoningTags {
		before, after, found := strings.Cut(content, tag.closing)
		if found && !strings.Contains(before, tag.opening) && !onlyMentioned(before, after) {
			return strings.TrimSpace(after), strings.TrimSpace(before)
		}
	}
	return content, ""
}

// onlyMentioned reports whether a closing tag between two texts is part of an
// answer: in code, in a call or JSON, in quotes, or a word of a sentence.
func onlyMentioned(before, after string) bool {
	if strings.Count(before, fenceMark)%2 == 1 || callOpening.MatchString(before) {
		return true
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if line == "" || after == "" || after[0] == '\n' {
		return false
	}
	inCode := strings.Count(line, "`")%2 == 1
	inQuotes := strings.Count(line, `"`)%2 == 1 || strings.HasSuffix(line, "'") && after[0] == '\''
	inSentence := strings.HasSuffix(line, " ") && strings.ContainsAny(after[:1], " .,") &&
		!strings.ContainsAny(line[max(0, len(line)-2):], ".!?")
	return inCode || inQuotes || inSentence
}

func splitChannels(content string) (answer, reasoning string) {
	var said, thought []string
	for {
		header, rest, found := strings.Cut(content, messageToken)
		isCall := strings.Contains(header, "to=functions.")
		if !found {
			if isCall {
				said = append(said, header) // Parse will say what is wrong with it
			}
			break
		}
		var body string
		body, content = cutMessage(rest)
		switch {
		case isCall:
			said = append(said, header+messageToken+body)
		case strings.Contains(header, channelToken+"analysis"):
			thought = append(thought, body)
		default:
			said = append(said, body)
		}
	}
	return strings.TrimSpace(strings.Join(said, "\n")), strings.TrimSpace(strings.Join(thought, "\n"))
}

// cutMessage cuts at the token that ends a message or starts the next.
func cutMessage(text string) (body, rest string) {
	for end := 0; ; end += len("<|") {
		next := strings.Index(text[end:], "<|")
		if next < 0 {
			return text, ""
		}
		end += next
		for _, token := range []string{"<|end|>", "<|return|>", "<|call|>"} {
			if after, ok := strings.CutPrefix(text[end:], token); ok {
				return text[:end], after
			}
		}
		if strings.HasPrefix(text[end:], startToken) || strings.HasPrefix(text[end:], channelToken) {
			return text[:end], text[end:]
		}
	}
}
