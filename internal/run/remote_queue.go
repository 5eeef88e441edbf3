package run

import (
	"slices"

	"fairtrial/internal/config"
	"fairtrial/internal/store"
)

// ConductorQueue is the task queue that every worker takes.
const ConductorQueue = "fairtrial"

// Queue is a task queue: one kind of work, for the workers beside one server.
type Queue struct {
	Work Work
	// Endpoint is empty for work that is on none.
	Endpoint string
}

// Work is what a worker must be fit for. Its value is a part of the queue's name.
type Work string

// The kinds of work. The last two need a sandbox.
const (
	Episodes    Work = ""
	Builds      Work = "builds-"
	BuiltAgents Work = "agents-"
)

// String is the queue's name in the cluster.
func (q Queue) String() string {
	if q.Endpoint == "" {
		return "fairtrial-" + string(q.Work) + "commands"
	}
	return "fairtrial-" + string(q.Work) + "endpoint-" + q.Endpoint
}

// workerFlags are those with which a worker takes the queue.
func (q Queue) workerFlags() (flags string) {
	if q.Endpoint != "" {
		flags += " --endpoint " + q.Endpoint
	}
	if q.Work != Episodes {
		flags += " --builds 1"
	}
	if q.Work != Episodes || q.Endpoint == "" {
		flags += " --allow-commands"
	}
	return flags
}

// queueOf sends a ticket to the workers beside the server that is on trial: a
// builder's while it builds, and afterwards its agent's.
func queueOf(plan *config.Plan, key store.Key) Queue {
	members, work := plan.Candidate(key.Candidate).Members(), Episodes
	if key.IsBuild() {
		members, work = plan.BuildMembers(key.Candidate), Builds
		members = members[:min(len(members), 1)]
	} else if plan.MakesBuilds() {
		work = BuiltAgents
	}
	for _, member := range members {
		if member.Serve == nil {
			return Queue{work, member.Endpoint}
		}
	}
	return Queue{Work: work}
}

// membersAsked lists the models that a ticket's worker must reach.
func membersAsked(plan *config.Plan, key store.Key) []*config.Member {
	if key.IsBuild() {
		return plan.BuildMembers(key.Candidate)
	}
	return slices.Concat(plan.Candidate(key.Candidate).Members(), plan.Helpers())
}
