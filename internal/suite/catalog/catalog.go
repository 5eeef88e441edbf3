// Package catalog turns what the user wrote as SUITE into suites.
package catalog

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fairtrial/internal/input"
	"fairtrial/internal/suite"
	"fairtrial/internal/suite/bank"
	"fairtrial/internal/suite/bfcl"
	"fairtrial/internal/suite/fresh"
	"fairtrial/internal/suite/tau2"
	"fairtrial/suites"
)

type generator func(suite.Options, *input.Problems) suite.Suite

// bundled suites need no file.
var bundled = map[string]generator{
	"dialogue": embedded("dialogue"),
	"tools":    embedded("tools"),
	bank.Name:  bank.Suite,
	fresh.Name: func(options suite.Options, _ *input.Problems) suite.Suite { return fresh.Generate(options) },
}

// importers read another benchmark's data, named as PREFIX:FOLDER.
var importers = map[string]func(folder string, options suite.Options, problems *input.Problems) suite.Suite{
	"bfcl": bfcl.Load,
	"tau2": tau2.Load,
}

func embedded(name string) generator {
	return func(_ suite.Options, problems *input.Problems) suite.Suite {
		return suite.Bundled(suites.Files, name, problems)
	}
}

// Bundled lists the names of the bundled suites.
func Bundled() []string { return slices.Sorted(maps.Keys(bundled)) }

// Open loads each named suite. A bundled name wins over a file or folder of
// that name, which can be reached as ./NAME.
func Open(names []string, options suite.Options, problems *input.Problems) (opened []suite.Suite) {
	for _, name := range names {
		for _, each := range open(name, options, problems) {
			if each.Name != "" && slices.ContainsFunc(opened, func(other suite.Suite) bool { return other.Name == each.Name }) {
				problems.Add(name, "two suites are named %q; give one another `name`", each.Name)
			}
			opened = append(opened, each)
		}
	}
	return opened
}

func open(name string, options suite.Options, problems *input.Problems) []suite.Suite {
	if generate, ok := bundled[name]; ok {
		return []suite.Suite{generate(options, problems)}
	}
	if prefix, folder, _ := strings.Cut(name, ":"); importers[prefix] != nil && prefix != name {
		return []suite.Suite{importers[prefix](folder, options, problems)}
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		problems.Add(name, "there is no such file, folder or bundled suite; the bundled ones are %s", strings.Join(Bundled(), ", "))
		return nil
	case info.IsDir():
		return openFolder(name, problems)
	}
	return []suite.Suite{suite.Load(name, problems)}
}

// openFolder takes each suite file directly in the folder as a suite of its own.
func openFolder(folder string, problems *input.Problems) (opened []suite.Suite) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		problems.AddError(folder, err)
		return nil
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		isSuite := slices.Contains([]string{".yaml", ".yml", ".json", ".jsonl", ".ndjson"}, filepath.Ext(name))
		if isSuite && !entry.IsDir() && name != "fairtrial.yaml" && !strings.HasSuffix(name, ".schema.json") && !strings.HasPrefix(name, ".") {
			opened = append(opened, suite.Load(filepath.Join(folder, entry.Name()), problems))
		}
	}
	if len(opened) == 0 {
		problems.Add(folder, "the folder holds no .yaml, .json or .jsonl suite")
	}
	return opened
}
