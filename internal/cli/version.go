package cli

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is what the Go toolchain stamped from the repository's tag or commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "v0.0.0-unversioned"
}

func versionCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			out := env.printer()
			out.Line("fairtrial %s", version())
			return out.Err()
		},
	}
}
