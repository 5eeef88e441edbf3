package world

import (
	"encoding/json"
	"errors"

	"fairtrial/internal/endpoint"
	"fairtrial/internal/input"
)

// Setup is what a task gives its world to start from.
type Setup struct {
	// Files are put into the world's workspace, by name.
	Files map[string]string `json:"files,omitempty"`
	// Folder is copied into an MCP server's scratch folder, before Files.
	Folder string `json:"folder,omitempty"`
	// Data is the rest of the starting state; each kind of world has its own form.
	Data json.RawMessage `json:"setup,omitempty"`
	// Dir is the suite's folder, where its commands run and relative paths start.
	Dir string `json:"dir,omitempty" input:"-"`
	// KeyVariables name the keys of the run that plays the task, which its server must not inherit.
	KeyVariables []string `json:"-" input:"-"`
}

// MCP says how to reach the user's own tool server.
type MCP struct {
	// Command starts a stdio server, anew for each episode.
	Command []string          `json:"command,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	// URL is a streamable HTTP server that all episodes share.
	URL    string `json:"url,omitempty"`
	KeyEnv string `json:"key_env,omitempty"`
	// Serial sends a shared server one call at a time.
	Serial  bool           `json:"serial,omitempty"`
	Timeout input.Duration `json:"timeout,omitempty"`
}

// Validate implements input.Validator.
func (m *MCP) Validate() error {
	if (len(m.Command) == 0) == (m.URL == "") {
		return errors.New("mcp needs either `command: [program, arguments...]` or `url`")
	}
	if m.URL != "" {
		if _, err := endpoint.BaseURL(m.URL); err != nil {
			return input.Wrong("url", "%v", err)
		}
	}
	return nil
}
