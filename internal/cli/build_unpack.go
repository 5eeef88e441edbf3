package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"fairtrial/internal/build"
	"fairtrial/internal/store"
	"fairtrial/internal/terminal"
)

func unpackCommand(env *Env) *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "unpack RUN CANDIDATE --out DIR",
		Short: "Write out an agent that was built, in its kit, with the builder's record",
		Args:  arguments(2, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if out == "" {
				return usageError(command, errors.New("name a folder with --out"))
			}
			file, err := store.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			if err := build.Unpack(file, args[1], out); err != nil {
				return err
			}
			env.say("Wrote it to %s. A builder wrote agent/: read it before you run it outside a sandbox.", terminal.ShellWord(out))
			return nil
		},
	}
	command.Flags().StringVar(&out, "out", "", "the `DIR` to make; it is never overwritten")
	return command
}
