// Package prompt fills in the prompts that packages keep as data files.
package prompt

import (
	"io/fs"
	"strings"
	"sync"
	"text/template"
)

// Set is a package's prompts, parsed when first used.
type Set struct{ templates func() *template.Template }

// New takes the embedded files prompts/*.txt.
func New(files fs.FS) Set {
	return Set{sync.OnceValue(func() *template.Template {
		return template.Must(template.ParseFS(files, "prompts/*.txt"))
	})}
}

// Fill returns the named prompt. The files are ours, so a failure is a bug.
func (s Set) Fill(name string, data any) string {
	var text strings.Builder
	if err := s.templates().ExecuteTemplate(&text, name+".txt", data); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}
