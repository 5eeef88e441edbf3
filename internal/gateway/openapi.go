package gateway

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"fairtrial/internal/chat"
)

// toolResponses describes what any call may be answered with.
//
//go:embed responses.json
var toolResponses []byte

type apiDocument struct {
	OpenAPI string `json:"openapi"`
	Info    struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	} `json:"info"`
	Servers []apiServer     `json:"servers,omitempty"`
	Paths   json.RawMessage `json:"paths"`
}

type apiServer struct {
	URL string `json:"url"`
}

type apiPath struct {
	Post apiOperation `json:"post"`
}

type apiOperation struct {
	ID          string `json:"operationId"`
	Description string `json:"description"`
	Body        struct {
		Required bool                `json:"required"`
		Content  map[string]apiMedia `json:"content"`
	} `json:"requestBody"`
	Responses json.RawMessage `json:"responses"`
}

type apiMedia struct {
	Schema json.RawMessage `json:"schema"`
}

// OpenAPI describes the tools as FAIRTRIAL_API_URL serves them, in OpenAPI 3.1.
// The server's address may be empty.
func OpenAPI(title, server string, tools []chat.Tool) json.RawMessage {
	document := apiDocument{OpenAPI: "3.1.0"}
	document.Info.Title, document.Info.Version = title, "1"
	if server != "" {
		document.Servers = []apiServer{{server}}
	}
	var paths []string // in the order that a model is offered them, which a map would lose
	for _, tool := range tools {
		operation := apiOperation{ID: tool.Name, Description: tool.Description, Responses: toolResponses}
		operation.Body.Required = true
		operation.Body.Content = map[string]apiMedia{"application/json": {schemaOf(tool)}}
		paths = append(paths, fmt.Sprintf("%s:%s", chat.JSON("/"+url.PathEscape(tool.Name)), chat.JSON(apiPath{operation})))
	}
	document.Paths = json.RawMessage("{" + strings.Join(paths, ",") + "}")
	return chat.JSON(document)
}
