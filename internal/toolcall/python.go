package toolcall

import (
	"errors"
	"strings"

	"fairtrial/internal/chat"
)

var (
	pythonStart   = anchored(`(?:\[\s*)?(` + namePattern + `)\(`)
	pythonName    = anchored(`(?:default_api\.)?(` + namePattern + `)\(`)
	pythonKeyword = anchored(`([\pL_][\pL\w\-]*)\s*=`)
)

// pythonCalls reads one call, or a bracketed list of them.
func (c *cursor) pythonCalls() ([]chat.Call, error) {
	if !c.take("[") {
		return c.pythonCall()
	}
	var calls []chat.Call
	_, err := c.separated("]", func() error {
		call, err := c.pythonCall()
		calls = append(calls, call...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return calls, nil
}

func (c *cursor) pythonCall() ([]chat.Call, error) {
	name := c.match(pythonName)
	if name == nil {
		return nil, errors.New("expected a call, as in name(key=value)")
	}
	reader := literalReader{cursor: c}
	var members []string
	_, err := c.separated(")", func() error {
		keyword := c.match(pythonKeyword)
		if keyword == nil {
			return errors.New("expected key=value")
		}
		value, err := reader.value(0)
		members = append(members, jsonString(keyword[1])+":"+value)
		return err
	})
	return oneCall(name[1], "{"+strings.Join(members, ",")+"}", err)
}

// toolCode reads the inside of Gemma 3's fence, where a call may be printed.
func (c *cursor) toolCode() ([]chat.Call, error) {
	var calls []chat.Call
	for !c.take(fenceMark) && c.rest() != "" {
		printed := c.take("print(")
		more, err := c.pythonCalls()
		if err != nil {
			return nil, err
		}
		if printed && !c.take(")") {
			return nil, errors.New("print( is not closed")
		}
		calls = append(calls, more...)
	}
	if calls == nil {
		return nil, errors.New("the tool_code fence holds no call")
	}
	return calls, nil
}

// gemmaArguments reads an object with bare keys and Gemma's string marks.
func (s *textScanner) gemmaArguments(name string) ([]chat.Call, error) {
	if !s.take("{") {
		return nil, argumentsError(name, errors.New("expected {"))
	}
	reader := literalReader{cursor: &s.cursor, gemma: true, declared: s.offered[name]}
	arguments, err := reader.object(0)
	return oneCall(name, arguments, err)
}
