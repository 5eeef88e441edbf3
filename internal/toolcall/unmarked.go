package toolcall

import (
	"slices"
	"strings"
	"unicode"

	"fairtrial/internal/chat"
)

var (
	// jsonCallStart is how a call plainly begins, even in the wrong quotes: a
	// name, and then its arguments or nothing more.
	jsonCallStart = anchored(`(?:\[\s*)?\{\s*(?:"(?:id|type)"\s*:\s*"[^"]{0,80}"\s*,\s*){0,2}(?:"function"\s*:\s*\{\s*)?` +
		`["']?name["']?\s*:\s*["'](` + namePattern + `)["'][\s,]*(?:["']?(?:arguments|parameters)\b|$)`)
	objectStart = anchored(`(?:\[\s*)?\{\s*["'n]`)
	lineEnd     = anchored("[ \\t\\r]*(?:\\n|```|$)")
	keyStart    = anchored(`\{\s*["}]`)
)

// unmarkedCalls reads calls to offered tools that have no markup around them.
// When there are none, it moves the cursor only to pass over a JSON answer.
func (s *textScanner) unmarkedCalls() ([]chat.Call, error) {
	if s.pos < s.plainFrom || s.inBackticks() || !s.mayStartCall() {
		return nil, nil
	}
	bracket := s.at("{") || s.at("[")
	if bracket && s.sees(objectStart) {
		return s.unmarkedJSON()
	}
	insideProgram := s.fence != nil && !s.fence.holdsCalls && s.fence.body != s.pos
	if insideProgram || !s.at("[") && !s.lineStart || strings.IndexByte(blanks, s.text[s.pos]) >= 0 {
		return nil, nil
	}
	start := s.pos
	calls, err := s.unmarkedByName()
	if calls == nil && err == nil {
		s.plainFrom, s.pos = s.pos, start
	}
	return calls, err
}

// mayStartCall spares the patterns a bracket that no object or name follows.
func (s *textScanner) mayStartCall() bool {
	opening := s.text[s.pos]
	if opening != '[' && opening != '{' {
		return true
	}
	inside := strings.TrimLeft(s.text[s.pos+1:], blanks+"\f")
	if inside == "" {
		return false
	}
	if opening == '{' {
		return strings.IndexByte(`"'n`, inside[0]) >= 0
	}
	return inside[0] == '{' || inside[0] == '_' || unicode.IsLetter(rune(inside[0]))
}

func (s *textScanner) unmarkedJSON() ([]chat.Call, error) {
	start := s.pos
	head := jsonCallStart.FindStringSubmatch(s.rest())
	value, err := s.jsonValue()
	if err != nil {
		if head != nil && s.offers(head[1]) {
			return nil, argumentsError(head[1], err)
		}
		s.plainFrom, s.pos = s.pos-1, start
		return nil, nil
	}
	objects := callObjectsIn(value)
	named := slices.ContainsFunc(objects, func(o callObject) bool { return s.offers(o.name) })
	unrelated := slices.ContainsFunc(objects, func(o callObject) bool { return o.otherKeys || o.name == "" })
	if !named || unrelated {
		return nil, nil
	}
	if err := s.refuseStrayBracket(); err != nil {
		return nil, err
	}
	return callsOf(objects)
}

// unmarkedByName reads Python calls, and the forms that start with a tool's
// name once a server has stripped their special tokens.
func (s *textScanner) unmarkedByName() ([]chat.Call, error) {
	if head := pythonStart.FindStringSubmatch(s.rest()); head != nil {
		return s.unmarkedPython(head[1])
	}
	if head := s.match(gemmaHead); head != nil && s.offers(head[1]) && s.at("{") {
		return s.gemmaArguments(head[1])
	}
	head := s.match(namedHead)
	if head == nil {
		return nil, nil
	}
	name := head[1]
	if !s.offers(name) {
		name = strings.TrimPrefix(name, "function") // DeepSeek V3, less its separator
	}
	switch {
	case !s.offers(name):
		return nil, nil
	case s.at("<arg_key>"):
		return s.taggedArguments(name, glmTags)
	case head[2] != "", s.sees(keyStart), name != head[1] && s.at(fenceMark):
		return s.jsonArguments(name)
	}
	return nil, nil
}

// unmarkedPython takes a bracketed list at its word. A call without brackets
// must be whole and alone on its line, since prose names functions that way too.
func (s *textScanner) unmarkedPython(first string) ([]chat.Call, error) {
	listed := s.at("[")
	if !listed && !s.offers(first) {
		return nil, nil
	}
	calls, err := s.pythonCalls()
	switch {
	case err != nil && listed && s.offers(first):
		return nil, err
	case err != nil, s.at("("), !listed && !s.sees(lineEnd): // "(" makes it a Markdown link
		return nil, nil
	case slices.ContainsFunc(calls, func(call chat.Call) bool { return s.offers(call.Name) }):
		return calls, nil
	}
	return nil, nil
}
