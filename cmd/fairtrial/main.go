// Command fairtrial tells which model, on which server, should run an agent.
package main

import (
	"os"

	"fairtrial/internal/cli"
)

func main() { os.Exit(cli.Main()) }
