package mcpworld

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fairtrial/internal/chat"
	"fairtrial/internal/world"
)

const (
	maxTools      = 10_000
	maxNameLength = 64
)

// listTools reads every page of the server's list.
func (w *World) listTools(ctx context.Context) error {
	var listed []*mcp.Tool
	for tool, err := range w.session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		if listed = append(listed, tool); len(listed) > maxTools {
			return fmt.Errorf("it lists over %d tools; see that its last page has no cursor", maxTools)
		}
	}
	w.serverNames = map[string]string{}
	// A server's own names are claimed first, so that no mapped name takes one.
	listed = slices.DeleteFunc(listed, func(tool *mcp.Tool) bool {
		if tool == nil {
			return true
		}
		_, repeated := w.serverNames[tool.Name]
		w.serverNames[tool.Name] = tool.Name
		return repeated
	})
	if len(listed) == 0 {
		return errors.New("it lists no tools")
	}
	for _, tool := range listed {
		w.tools = append(w.tools, chat.Tool{
			Name:        w.offerName(tool.Name),
			Original:    tool.Name,
			Description: w.scratch.hide(tool.Description),
			Parameters:  w.parameters(tool),
		})
	}
	return nil
}

func (w *World) parameters(tool *mcp.Tool) json.RawMessage {
	if tool.InputSchema == nil {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return json.RawMessage(w.scratch.hide(string(chat.JSON(tool.InputSchema))))
}

var unportable = regexp.MustCompile(`[^a-zA-Z0-9_-]|^$`)

// offerName gives a tool a name of its own that every provider accepts.
func (w *World) offerName(original string) string {
	if world.PortableName.MatchString(original) {
		return original
	}
	stem, suffix := unportable.ReplaceAllString(original, "_"), ""
	for number := 2; ; number++ {
		name := stem[:min(len(stem), maxNameLength-len(suffix))] + suffix
		if _, taken := w.serverNames[name]; !taken {
			w.serverNames[name] = original
			return name
		}
		suffix = fmt.Sprintf("_%d", number)
	}
}
