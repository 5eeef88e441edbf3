// Package suites holds the bundled suites as data.
package suites

import "embed"

// Files has a folder for each suite, whose files make that suite together.
//
//go:embed */*.yaml
var Files embed.FS
