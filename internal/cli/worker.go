package cli

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"fairtrial/internal/build"
	"fairtrial/internal/cluster"
	"fairtrial/internal/config"
	"fairtrial/internal/input"
	"fairtrial/internal/run"
	"fairtrial/internal/store"
)

type workerFlags struct {
	config        config.Flags
	temporal      string
	endpoints     []string
	allowCommands bool
}

func workerCommand(env *Env) *cobra.Command {
	var f workerFlags
	command := &cobra.Command{
		Use:   "worker --temporal ADDRESS",
		Short: "Play the episodes of runs that were started with --temporal",
		Long: "Play the episodes of runs that were started with --temporal, until interrupted.\n\n" +
			"A worker knows endpoints by name, and takes their addresses and keys from its own\nconfiguration and environment.",
		Example: "  fairtrial worker --temporal 127.0.0.1:7233 --endpoint ollama",
		Args:    arguments(0, 0),
		RunE:    func(command *cobra.Command, _ []string) error { return f.work(command.Context(), env) },
	}
	flags := command.Flags()
	addServerFlags(flags, &f.config)
	flags.StringVar(&f.temporal, "temporal", "", "the Temporal server's `ADDRESS`, as HOST:PORT (default $TEMPORAL_ADDRESS)")
	flags.StringArrayVar(&f.endpoints, "endpoint", nil, "take the candidates on the endpoint `NAME`; repeat for more (default all that are configured)")
	flags.Var(countFlag(&f.config.Concurrency, 1, 10_000), "concurrency", "episodes at once from each task queue (default 16)")
	flags.BoolVar(&f.allowCommands, "allow-commands", false, "run the programs, serve commands, MCP servers and checks that submitters name, as this user")
	return command
}

func (f *workerFlags) work(ctx context.Context, env *Env) error {
	problems := new(input.Problems)
	f.config.Concurrency, f.temporal = cmp.Or(f.config.Concurrency, 16), cmp.Or(f.temporal, env.Getenv("TEMPORAL_ADDRESS"))
	plan := config.LoadWorker(f.config, f.endpoints, env.Getenv, problems)
	plan.KeyVariables = append(plan.KeyVariables, cluster.KeyVariables...)
	queues := f.queues(plan)
	if len(queues) == 0 && problems.Count() == 0 {
		problems.Add("--endpoint", "name an endpoint that this machine reaches, as in --endpoint ollama, or list `endpoints` in %s", config.DefaultFile)
	}
	if f.temporal == "" {
		problems.Add("--temporal", "give the Temporal server's address, as in --temporal 127.0.0.1:7233")
	}
	if problems.Count() > 0 {
		return problems
	}
	temporal, err := cluster.Dial(ctx, f.temporal, env.Getenv, env.Stderr)
	if err != nil {
		return err
	}
	defer temporal.Close()
	station := run.NewStation(run.StationSpec{Name: cluster.Name(), Version: version(), Plan: plan, Getenv: env.Getenv, AllowCommands: f.allowCommands})
	defer station.Close()
	err = temporal.Work(ctx, station, queues, plan.Concurrency, func() {
		env.say("The worker %s takes episodes from %s.", station.Name, strings.Join(queues, ", "))
	})
	if ctx.Err() != nil {
		return exit(exitInterrupted, "Interrupted; this worker's episodes go on elsewhere.")
	}
	return exit(exitIncomplete, "The worker stopped: %v", err)
}

func (f *workerFlags) queues(plan *config.Plan) (queues []string) {
	names := f.endpoints
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(plan.Endpoints))
	}
	for _, name := range names {
		queues = append(queues, run.EndpointQueue(name))
	}
	if f.allowCommands {
		queues = append(queues, run.CommandQueue)
	}
	slices.Sort(queues)
	return slices.Compact(queues)
}

const temporalUsage = "hand the episodes to workers by way of the Temporal server at `ADDRESS`"

// checkCluster refuses an address that cannot be used, before there is a run file.
func checkCluster(ctx context.Context, env *Env, plan *config.Plan, problems *input.Problems) {
	if plan.Temporal == "" || problems.Count() > 0 {
		return
	}
	temporal, err := cluster.Dial(ctx, plan.Temporal, env.Getenv, io.Discard)
	if err != nil {
		problems.AddError("--temporal", err)
		return
	}
	temporal.Close()
}

type executor func(context.Context, *store.File, *config.Plan, run.Options) error

func executorOf(plan *config.Plan) executor {
	if plan.Temporal != "" {
		return submit
	}
	return build.Execute
}

// submit is run.Execute for a plan that names a cluster.
func submit(ctx context.Context, file *store.File, plan *config.Plan, options run.Options) error {
	temporal, err := cluster.Dial(ctx, plan.Temporal, options.Getenv, io.Discard)
	if err != nil {
		return err
	}
	defer temporal.Close()
	return run.Submit(ctx, temporal, file, plan, version(), options)
}

// placeFlags move a run that is resumed onto a cluster, or off it.
type placeFlags struct {
	temporal   string
	noTemporal bool
}

func (f *placeFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.temporal, "temporal", "", temporalUsage+" (default as before)")
	command.Flags().BoolVar(&f.noTemporal, "no-temporal", false, "go on here, and give up what has not been collected from the cluster")
	command.MarkFlagsMutuallyExclusive("temporal", "no-temporal")
}

func (f *placeFlags) applyTo(plan *config.Plan, problems *input.Problems) {
	if plan.Temporal = cmp.Or(f.temporal, plan.Temporal); f.noTemporal {
		plan.Temporal = ""
	}
	if plan.Temporal != "" && (plan.Given || plan.Builds != nil) {
		problems.Add("--temporal", "only the episodes of `run` can be handed to workers; resume this one without it")
	}
}

// leaveCluster forgets the session of a run that goes on here.
func leaveCluster(env *Env, file *store.File) error {
	session, err := file.Session()
	if err != nil || session.ID == "" {
		return err
	}
	env.say("Leaving the workflow %s. If it is still at work, stop it with: temporal workflow cancel -w %[1]s", session.ID)
	return file.Land(store.Session{})
}
