package suite

import (
	"context"
	"fmt"

	"fairtrial/internal/world"
	"fairtrial/internal/world/bank"
	"fairtrial/internal/world/bfcl"
	"fairtrial/internal/world/mcpworld"
	"fairtrial/internal/world/tau2"
	"fairtrial/internal/world/workbench"
)

// worlds opens the bundled worlds, by the name that a task gives as `world`.
var worlds = map[string]func(context.Context, world.Setup) (world.World, error){
	"workbench": workbench.Open,
	"bank":      bank.Open,
	bfcl.Name:   bfcl.Open,
	tau2.Name:   tau2.Open,
}

// OpenWorld makes a fresh world for one episode of the task.
func (t *Task) OpenWorld(ctx context.Context) (world.World, error) {
	if t.Open != nil {
		return t.Open, nil
	}
	if t.MCP != nil {
		return mcpworld.Open(ctx, *t.MCP, t.Setup)
	}
	if t.World == "" {
		return t.Tools, nil
	}
	open, known := worlds[t.World]
	if !known {
		return nil, fmt.Errorf("this version of fairtrial has no world %q", t.World)
	}
	return open(ctx, t.Setup)
}
