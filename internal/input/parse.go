package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Node is a parsed value that knows its line and how it was typed.
type Node = yaml.Node

// Limits on the shape of a document.
const (
	// maxAliasBytes bounds what YAML aliases may add to a document.
	maxAliasBytes = 64 << 20
	// nodeBytes is what one value counts towards that, beside its text.
	nodeBytes = 32
	maxDepth  = 200
)

// File decodes the values of one file, adding to Problems what is wrong.
type File struct {
	Path     string
	Problems *Problems
}

func (f File) complain(line int, format string, args ...any) {
	f.Problems.Add(Place(f.Path, line), format, args...)
}

// Parse reads the file's text as JSON if it is so named, or else as YAML. It
// returns nil after adding a problem.
func (f File) Parse(text []byte) *Node {
	if strings.EqualFold(filepath.Ext(f.Path), ".json") {
		return f.ParseJSON(text, 1)
	}
	return f.parseYAML(text)
}

var yamlMessage = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func (f File) parseYAML(text []byte) *Node {
	var root *Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			f.complain(1, "the file is empty")
			return nil
		case errors.Is(err, io.EOF):
			return f.withinLimits(root)
		case err != nil:
			f.complainOfYAML(err)
			return nil
		case isNull(document.Content[0]):
		case root != nil:
			f.complain(document.Line, "a second YAML document starts here; give it a file of its own")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

func (f File) complainOfYAML(err error) {
	line, message := 1, err.Error()
	if match := yamlMessage.FindStringSubmatch(message); match != nil {
		message = message[len(match[0]):]
		if number, err := strconv.Atoi(match[1]); err == nil {
			line = number
		}
	}
	f.complain(line, "not valid YAML: %s; indent with spaces, and quote text that holds a colon or starts with a symbol", message)
}

// withinLimits refuses aliases that multiply a document, before any is followed.
func (f File) withinLimits(root *Node) *Node {
	sizes := map[*Node]int{}
	added := 0
	var measure func(node *Node, depth int) int
	measure = func(node *Node, depth int) int {
		size := nodeBytes + len(node.Value)
		if node.Kind == yaml.AliasNode {
			target, finished := sizes[node.Alias]
			if !finished { // the alias is inside what it names
				target = maxAliasBytes + 1
			}
			size, added = target, added+target
		}
		if depth > maxDepth {
			added = maxAliasBytes + 1
		}
		for i := 0; i < len(node.Content) && added <= maxAliasBytes; i++ {
			size += measure(node.Content[i], depth+1)
		}
		if node.Anchor != "" {
			sizes[node] = size
		}
		return size
	}
	if measure(root, 0); added > maxAliasBytes {
		f.complain(root.Line, "over the limit: YAML aliases may expand to %d MiB, and values may nest %d deep", maxAliasBytes>>20, maxDepth)
		return nil
	}
	return root
}

// ParseJSON reads one JSON value that starts on the given line. It returns nil
// after adding a problem.
func (f File) ParseJSON(text []byte, line int) *Node {
	if !json.Valid(text) {
		err := json.Unmarshal(text, new(json.RawMessage))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		}
		f.complain(line, "not valid JSON: %v", err)
		return nil
	}
	parser := jsonParser{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: line}
	parser.decoder.UseNumber()
	root, err := parser.value(0)
	if err != nil {
		f.complain(parser.line, "%v", err)
	}
	return root
}

// jsonParser gives JSON the same nodes as YAML. A YAML parser would refuse
// valid JSON, such as an emoji escaped as a surrogate pair.
type jsonParser struct {
	decoder *json.Decoder
	text    []byte
	offset  int64
	line    int
}

func (p *jsonParser) value(depth int) (*Node, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("over the limit: values may nest %d deep", maxDepth)
	}
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	p.line += bytes.Count(p.text[p.offset:p.decoder.InputOffset()], []byte("\n"))
	p.offset = p.decoder.InputOffset()
	node := &Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case json.Delim:
		return p.collection(node, token, depth)
	case string:
		node.Tag, node.Value = "!!str", token
	case json.Number:
		node.Tag, node.Value = "!!float", token.String()
	case bool:
		node.Tag, node.Value = "!!bool", strconv.FormatBool(token)
	default:
		node.Tag = "!!null"
	}
	return node, nil
}

func (p *jsonParser) collection(node *Node, opening json.Delim, depth int) (*Node, error) {
	node.Kind = yaml.SequenceNode
	if opening == '{' {
		node.Kind = yaml.MappingNode
	}
	for p.decoder.More() {
		child, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err := p.decoder.Token()
	return node, err
}

func isNull(node *Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
