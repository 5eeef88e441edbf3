package endpoint

import (
	"encoding/json"

	quickjson "github.com/segmentio/encoding/json"

	"fairtrial/internal/chat"
)

// decode is where most of a run's time goes, so it tries a faster decoder
// first. Whatever that refuses, encoding/json judges.
func (c *chunk) decode(data []byte) error {
	if c.reset(); quickjson.Unmarshal(data, c) == nil {
		return nil
	}
	c.reset()
	return json.Unmarshal(data, c)
}

// reset keeps room for the one choice that nearly every chunk has.
func (c *chunk) reset() {
	if cap(c.Choices) != 1 {
		c.Choices = make([]choice, 1)
	}
	clear(c.Choices[:1])
	*c = chunk{Choices: c.Choices[:0]}
}

// content is chat.Content, read faster where it is a plain string.
type content string

// UnmarshalJSON implements json.Unmarshaler.
func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return quickjson.Unmarshal(data, (*string)(c))
	}
	return (*chat.Content)(c).UnmarshalJSON(data)
}
