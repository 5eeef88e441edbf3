package cli

import (
	"github.com/spf13/cobra"

	"fairtrial/internal/report"
	"fairtrial/internal/store"
	"fairtrial/internal/web"
)

func reportCommand(env *Env) *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:     "report RUN",
		Short:   "Print a run's report, even while it is running",
		Example: "  fairtrial report trial.db --format html > report.html",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return withRun(args[0], func(file *store.File) error { return writeReport(env, file, format) })
		},
	}
	addFormatFlag(command, &format, "text", "json", "markdown", "html", "csv", "junit")
	return command
}

func writeReport(env *Env, file *store.File, format string) error {
	switch format {
	case "html":
		return web.WriteReport(env.Stdout, file)
	case "csv":
		return report.WriteCSV(env.Stdout, file)
	case "junit":
		return report.WriteJUnit(env.Stdout, file)
	}
	summary, err := report.Summarize(file)
	if err != nil {
		return err
	}
	switch format {
	case "json":
		return report.WriteJSON(env.Stdout, summary)
	case "markdown":
		return report.WriteMarkdown(env.Stdout, summary)
	}
	return report.WriteText(env.printer(), summary.Sections())
}

// withRun opens a run file for reading.
func withRun(path string, read func(*store.File) error) error {
	file, err := store.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file)
}
