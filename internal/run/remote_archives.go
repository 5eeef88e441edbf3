package run

import (
	"context"
	"fmt"
	"slices"

	"fairtrial/internal/chat"
	"fairtrial/internal/config"
	"fairtrial/internal/store/record"
)

// What builds need is too large to copy into each ticket. It waits on shelves
// of one item each, from which a worker fetches it when it must.

func purseOf(session string) string { return session + "/purse" }

// agentOf holds the workspace that a ticket's build left.
func agentOf(ticket string) string { return ticket + "/agent" }

// storedAgentOf holds the workspace of a build that was made before the session.
func storedAgentOf(session string, plan *config.Plan, candidate string) string {
	return fmt.Sprintf("%s/agent-%d", session, slices.Index(plan.Builds.Each, plan.Builds.Of(candidate)))
}

func kitOf(session string, plan *config.Plan, name string) string {
	return fmt.Sprintf("%s/kit-%d", session, slices.IndexFunc(plan.Builds.Businesses, func(b config.Business) bool { return b.Name == name }))
}

func commissionOf(session string, plan *config.Plan, name string) string {
	return kitOf(session, plan, name) + "/commission"
}

// made is as much of a finished build as it takes to serve it.
type made struct {
	End    record.End
	Fault  chat.Fault `json:",omitempty"`
	Reason string     `json:",omitempty"`
	// Agent is the shelf of its workspace.
	Agent string
}

func madeOf(build *record.Build, agent string) *made {
	return &made{End: build.End, Fault: build.Fault, Reason: build.Reason, Agent: agent}
}

func fetchArchive(ctx context.Context, cluster Cluster, shelf string) (archive []byte, err error) {
	found := false
	err = cluster.Shelf(shelf).Read(ctx, func(item []byte) error {
		archive, found = item, true
		return nil
	})
	if err == nil && !found {
		return nil, noLongerHas(shelf)
	}
	return archive, err
}

// shipBuilds stores what the pending builds need, and plans each for the brief.
func (s *submitter) shipBuilds(ctx context.Context, session string) (planned []plannedEpisode, err error) {
	if err := s.runner.reopenBuilds(s.file); err != nil {
		return nil, err
	}
	var toMake, toServe []string
	for _, each := range s.runner.pendingBuilds() {
		build := plannedEpisode{Key: buildKey(each.Candidate)}
		if build.Made, err = s.shipAgent(ctx, session, each.Candidate); err != nil {
			return nil, err
		}
		if planned, toServe = append(planned, build), append(toServe, each.Business); build.Made == nil {
			toMake = append(toMake, each.Business)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(toServe))) {
		if err := s.shipBusiness(ctx, session, name, slices.Contains(toMake, name)); err != nil {
			return nil, err
		}
	}
	if len(toMake) > 0 && s.terms.Plan.MaxCost != nil {
		err = s.cluster.Purse(purseOf(session)).Open(ctx, s.runner.budget.spent)
	}
	return planned, err
}

// shipAgent gives nil for a build that must still be made.
func (s *submitter) shipAgent(ctx context.Context, session, candidate string) (*made, error) {
	var stored record.Build
	if err := s.file.Build(candidate, &stored); err != nil || stored.End == "" {
		return nil, err
	}
	workspace, err := s.file.Workspace(candidate)
	if err != nil {
		return nil, err
	}
	shelf := storedAgentOf(session, s.terms.Plan, candidate)
	return madeOf(&stored, shelf), s.cluster.Shelf(shelf).Add(ctx, workspace)
}

func (s *submitter) shipBusiness(ctx context.Context, session, name string, withCommission bool) error {
	plan := s.terms.Plan
	if withCommission {
		commission, err := s.Yards.Commission(plan, name)
		if err != nil {
			return err
		}
		if err := addToShelf(ctx, s.cluster.Shelf(commissionOf(session, plan, name)), commission); err != nil {
			return err
		}
	}
	kit, err := s.file.Kit(name)
	if err != nil {
		return err
	}
	return s.cluster.Shelf(kitOf(session, plan, name)).Add(ctx, kit)
}

// discardBuilds lets the cluster forget all that the session's builds needed and left.
func (f *follower) discardBuilds(ctx context.Context) {
	plan, session := f.terms.Plan, f.session.ID
	if !plan.MakesBuilds() {
		return
	}
	var shelves []Shelf
	for _, each := range plan.Builds.Businesses {
		shelves = append(shelves, f.cluster.Shelf(kitOf(session, plan, each.Name)), f.cluster.Shelf(commissionOf(session, plan, each.Name)))
	}
	for _, each := range plan.Builds.Each {
		shelves = append(shelves, f.cluster.Shelf(storedAgentOf(session, plan, each.Candidate)))
	}
	for _, offered := range f.builds {
		shelves = append(shelves, f.cluster.Shelf(agentOf(offered.Ticket)))
	}
	discard(ctx, shelves)
	_ = f.cluster.Purse(purseOf(session)).Discard(ctx) // it would only take room
}

func (f *remoteFile) Kit(name string) ([]byte, error) {
	return f.fetch(kitOf(f.session, f.whole.Terms.Plan, name))
}

func (f *remoteFile) madeBuild(candidate string) *made {
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.whole.Episodes[f.position[buildKey(candidate)]].Made
}

func (f *remoteFile) Build(candidate string, target *record.Build) error {
	if made := f.madeBuild(candidate); made != nil {
		*target = record.Build{End: made.End, Fault: made.Fault, Reason: made.Reason}
	}
	return nil
}

func (f *remoteFile) Workspace(candidate string) ([]byte, error) {
	made := f.madeBuild(candidate)
	if made == nil {
		return nil, fmt.Errorf("%s has not been built", candidate)
	}
	return f.fetch(made.Agent)
}

func (f *remoteFile) SetBuild(_ string, made *record.Build, workspace []byte) error {
	f.finished, f.workspace = outcome{Build: made}, workspace
	return nil
}
