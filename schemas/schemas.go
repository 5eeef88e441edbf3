// Package schemas holds the JSON Schemas of fairtrial.yaml and of suite files,
// for editors. They are derived from the Go types and descriptions.yaml; after
// changing either, run `go test ./schemas -update`.
package schemas

import _ "embed"

// Configuration is the schema of fairtrial.yaml.
//
//go:embed fairtrial.schema.json
var Configuration []byte

// Suite is the schema of a suite file.
//
//go:embed suite.schema.json
var Suite []byte
