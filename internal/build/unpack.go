package build

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fairtrial/internal/build/archive"
	"fairtrial/internal/build/kit"
	"fairtrial/internal/config"
	"fairtrial/internal/input"
	"fairtrial/internal/store"
	"fairtrial/internal/store/record"
)

// Unpack writes a build's kit into dir, with the agent that was made and the record as build.json.
func Unpack(file *store.File, candidate, dir string) error {
	each, err := findBuild(file, candidate)
	if err != nil {
		return err
	}
	var made record.Build
	if err := file.Build(candidate, &made); err != nil {
		return err
	} else if made.End == "" {
		return fmt.Errorf("%s has not been built yet; finish the run with `fairtrial resume`", candidate)
	}
	packed, err := file.Kit(each.Business)
	if err == nil {
		err = kit.Write(packed, dir)
	}
	if err != nil {
		return err
	}
	agentDir := filepath.Join(dir, kit.AgentFolder)
	if packed, err = file.Workspace(candidate); err == nil {
		err = os.RemoveAll(agentDir) // the starter, just written
	}
	if err == nil {
		err = archive.Unpack(packed, agentDir, kit.AgentLimit)
	}
	if err != nil {
		return err
	}
	text, _ := json.MarshalIndent(made, "", "  ") // it was read from JSON
	return os.WriteFile(filepath.Join(dir, "build.json"), append(text, '\n'), 0o644)
}

func findBuild(file *store.File, candidate string) (config.Build, error) {
	var plan config.Plan
	if err := file.Plan(&plan); err != nil {
		return config.Build{}, err
	}
	if plan.Builds == nil {
		return config.Build{}, fmt.Errorf("%s is not a run of `build`", file.Path)
	}
	var names []string
	for _, each := range plan.Builds.Each {
		names = append(names, each.Candidate)
	}
	if i := slices.Index(names, candidate); i >= 0 {
		return plan.Builds.Each[i], nil
	}
	return config.Build{}, fmt.Errorf("there is no build %q; %s", candidate, input.Suggest(candidate, names))
}
