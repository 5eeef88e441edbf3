package suite

import (
	"io/fs"

	"fairtrial/internal/input"
)

// Bundled joins the YAML files of one folder, in name order, into one suite.
func Bundled(files fs.FS, name string, problems *input.Problems) Suite {
	paths, _ := fs.Glob(files, name+"/*.yaml") // the pattern is sound
	info := Info{Name: name}
	var parts []Suite
	for _, path := range paths {
		text, err := fs.ReadFile(files, path)
		if err != nil {
			problems.AddError(path, err)
			continue
		}
		part := Parse(input.File{Path: path, Problems: problems}, text, "")
		parts, info.Notes = append(parts, part), append(info.Notes, part.Notes...)
	}
	tasks := func(yield func(*Task) bool) {
		for _, part := range parts {
			for task := range part.Tasks {
				if !yield(task) {
					return
				}
			}
		}
	}
	return Suite{Info: info, Tasks: tasks}
}
