// Package mcpworld gives an episode the tools of an MCP server, and tells the
// model's mistakes from the server's failures.
package mcpworld

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fairtrial/internal/chat"
	"fairtrial/internal/world"
)

const (
	defaultTimeout = time.Minute
	// handshakeVersion is the last protocol version that opens with `initialize`.
	handshakeVersion = "2025-11-25"
	newestVersion    = ""
)

var errNoHandshake = errors.New("the MCP server refuses the `initialize` handshake")

// World is one client session with an MCP server.
type World struct {
	link
	session *mcp.ClientSession
	timeout time.Duration
	tools   []chat.Tool
	// serverNames gives the server's name for a tool, by that or by its offered name.
	serverNames map[string]string
}

// link is a way to reach a server. Only the transport is required.
type link struct {
	transport mcp.Transport
	process   *serverProcess
	scratch   *scratch
	turns     turns
	// key is kept out of faults, which are stored.
	key string
}

// Open reaches the user's own server for one episode. Unless ctx ended, its
// error is a tool fault.
func Open(ctx context.Context, server world.MCP, setup world.Setup) (world.World, error) {
	// Older servers may hang or crash on the newest protocol's first request,
	// whereas a newer one refuses the handshake in good order.
	opened, err := open(ctx, server, setup, handshakeVersion)
	if errors.Is(err, errNoHandshake) {
		opened, err = open(ctx, server, setup, newestVersion)
	}
	if err != nil {
		return nil, err
	}
	return opened, nil
}

func open(ctx context.Context, server world.MCP, setup world.Setup, version string) (*World, error) {
	reach := overStdio
	if server.URL != "" {
		reach = overHTTP
	}
	link, err := reach(server, setup)
	if err != nil {
		return nil, &chat.FaultError{Fault: chat.ToolFault, Reason: "the MCP server could not be opened: " + err.Error()}
	}
	return connect(ctx, link, server.Timeout.Or(defaultTimeout), version)
}

// Connect opens a world over any transport.
func Connect(ctx context.Context, transport mcp.Transport) (*World, error) {
	return connect(ctx, link{transport: transport}, defaultTimeout, handshakeVersion)
}

func connect(ctx context.Context, link link, timeout time.Duration, version string) (*World, error) {
	w := &World{link: link, timeout: timeout}
	// No capabilities: a server that is offered roots may drop its own folders for them.
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}}
	client := mcp.NewClient(&mcp.Implementation{Name: "fairtrial", Version: "1"}, options)
	err := w.ask(ctx, func(ctx context.Context) (err error) {
		w.session, err = client.Connect(ctx, w.transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
		if err != nil {
			return err
		}
		return w.listTools(ctx)
	})
	if err == nil {
		return w, nil
	}
	defer w.Close()
	refused := hasCode(err, jsonrpc.CodeMethodNotFound) || hasCode(err, mcp.CodeUnsupportedProtocolVersion)
	if refused && w.session == nil && version == handshakeVersion {
		return nil, errNoHandshake
	}
	return nil, w.fault(ctx, "start-up", err)
}

// Tools implements world.World.
func (w *World) Tools(seat chat.Seat) []chat.Tool {
	if seat != chat.AgentSeat {
		return nil
	}
	return w.tools
}

// Call implements world.World. Only the agent's results are cut to size, so
// that another seat can read a large state whole.
func (w *World) Call(ctx context.Context, seat chat.Seat, call chat.Call) (world.Result, error) {
	name, known := w.serverNames[call.Name]
	if !known {
		return mistake(fmt.Sprintf("there is no tool %q", call.Name)), nil
	}
	if !call.WellFormed() {
		return mistake("the arguments are not a JSON object"), nil
	}
	params := &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(w.scratch.reveal(call.Arguments))}
	var answer *mcp.CallToolResult
	err := w.ask(ctx, func(ctx context.Context) (err error) {
		answer, err = w.callTool(ctx, params)
		return err
	})
	var result world.Result
	if refusal, _ := errors.AsType[*jsonrpc.Error](err); hasCode(err, jsonrpc.CodeInvalidParams) {
		result = mistake(refusal.Message)
	} else if err != nil {
		return world.Result{}, w.fault(ctx, "the call to "+name, err)
	} else {
		result = world.Result{Content: resultText(answer), IsError: answer.IsError}
	}
	result.Content = w.scratch.hide(result.Content)
	if seat == chat.AgentSeat {
		result.Content = cut(result.Content)
	}
	return result, nil
}

// callTool returns when ctx ends, even if the server has stopped reading and
// the request is stuck in a full pipe. Close then frees the writer.
func (w *World) callTool(ctx context.Context, params *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	var answer *mcp.CallToolResult
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = w.session.CallTool(ctx, params)
		done <- err
	}()
	select {
	case err := <-done:
		return answer, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// ask makes a request within the timeout, which starts once it is this episode's turn.
func (w *World) ask(ctx context.Context, request func(context.Context) error) error {
	release, err := w.turns.take(ctx)
	if err != nil {
		return err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()
	if err = request(ctx); err != nil && ctx.Err() != nil {
		return fmt.Errorf("no answer in %s; if it needs longer, raise the mcp `timeout`", w.timeout)
	}
	return err
}

// fault blames the server for an error, unless it is we who gave up.
func (w *World) fault(ctx context.Context, during string, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	reason := fmt.Sprintf("the MCP server failed during %s: %v%s", during, cause, w.process.lastWords())
	if w.key != "" {
		reason = strings.ReplaceAll(reason, w.key, "[key]")
	}
	return &chat.FaultError{Fault: chat.ToolFault, Reason: reason}
}

// Close implements world.World.
func (w *World) Close() error {
	w.process.stop()
	if w.session != nil {
		_ = w.session.Close() // a server that leaves badly has still served the episode
	}
	return w.scratch.remove()
}

func hasCode(err error, code int64) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && refusal.Code == code
}

func mistake(message string) world.Result {
	return world.Result{Content: "Error: " + message, IsError: true}
}
