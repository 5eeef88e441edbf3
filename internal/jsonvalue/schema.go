package jsonvalue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"fairtrial/internal/memo"
)

// Schema is a compiled JSON Schema.
type Schema struct{ compiled *jsonschema.Schema }

// CompileSchema compiles a schema. A $ref can reach only into the schema
// itself, never a file or a host.
func CompileSchema(text string) (*Schema, error) { return compileSchema(text) }

var compileSchema = memo.Func(func(text string) (*Schema, error) {
	const address = "urn:fairtrial:schema"
	document, err := Parse(text)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = explain(invalid.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("not a valid JSON Schema: %w", err)
	}
	return &Schema{compiled}, nil
})

// Validate says on one line where a parsed value departs from the schema.
func (s *Schema) Validate(value any) error { return explain(s.compiled.Validate(value)) }

var english = message.NewPrinter(language.English)

func explain(err error) error {
	const shown = 5
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	// Sorted, because this text goes back to models, and replay needs it the same each time.
	causes := slices.Compact(slices.Sorted(slices.Values(leafCauses(failure))))
	return errors.New(strings.Join(causes[:min(len(causes), shown)], "; "))
}

func leafCauses(failure *jsonschema.ValidationError) (causes []string) {
	for _, cause := range failure.Causes {
		causes = append(causes, leafCauses(cause)...)
	}
	if len(causes) > 0 {
		return causes
	}
	if extra, ok := failure.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(extra.Properties)
	}
	text := failure.ErrorKind.LocalizedString(english)
	if len(failure.InstanceLocation) > 0 {
		text = strings.Join(failure.InstanceLocation, ".") + ": " + text
	}
	return []string{text}
}
