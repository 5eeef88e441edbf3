package mcpworld

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fairtrial/internal/world"
)

func overHTTP(server world.MCP, _ world.Setup) (link, error) {
	var shared link
	if server.KeyEnv != "" {
		if shared.key = strings.TrimSpace(os.Getenv(server.KeyEnv)); shared.key == "" {
			return link{}, fmt.Errorf("the variable %s is not set; put the server's key in it", server.KeyEnv)
		}
	}
	if server.Serial {
		stored, _ := turnsByURL.LoadOrStore(server.URL, make(turns, 1))
		shared.turns = stored.(turns)
	}
	client := &http.Client{Transport: bearer(shared.key), CheckRedirect: refuseRedirect}
	// We act on nothing that a server says unasked, so no stream is held open for it.
	shared.transport = &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client, DisableStandaloneSSE: true}
	return shared, nil
}

func refuseRedirect(next *http.Request, _ []*http.Request) error {
	return fmt.Errorf("redirects are not followed; if you trust %s, write it as the `url`", next.URL.Redacted())
}

// bearer adds a key, if there is one, to each request.
type bearer string

func (key bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if key != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+string(key))
	}
	return http.DefaultTransport.RoundTrip(request)
}

// turns lets one episode at a time use a server. Nil lets them all.
type turns chan struct{}

// turnsByURL is shared by all episodes, which know nothing of each other.
var turnsByURL sync.Map

func (t turns) take(ctx context.Context) (release func(), err error) {
	if t == nil {
		return func() {}, ctx.Err()
	}
	select {
	case t <- struct{}{}:
		return func() { <-t }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
