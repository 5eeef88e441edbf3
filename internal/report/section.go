package report

import (
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"fairtrial/internal/terminal"
)

// Section is a part of a report, in a form that every format can lay out.
type Section struct {
	Title string
	// Table has its header first, and labels in its first column.
	Table [][]string
	Text  []string
}

// WriteText lays sections out for a terminal.
func WriteText(out *terminal.Printer, sections []Section) error {
	for i, section := range sections {
		if i > 0 {
			out.Line("")
		}
		out.Heading(section.Title)
		if len(section.Table) > 1 {
			out.Table(section.Table)
		}
		for _, paragraph := range section.Text {
			out.Paragraph("", paragraph)
		}
	}
	return out.Err()
}

// WriteJSON writes a value as indented JSON that is safe to show in a terminal.
func WriteJSON(out io.Writer, value any) error { return writeJSON(out, value, "  ") }

func writeJSON(out io.Writer, value any, indent string) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(out, terminal.Safe(text.String()))
	return err
}

// sideBySide builds a table with a column for each result.
type sideBySide struct {
	results []*Result
	rows    [][]string
}

func newSideBySide(results []*Result) *sideBySide {
	table := &sideBySide{results: results}
	table.row("", func(r *Result) string { return r.Candidate })
	return table
}

// row adds a row, unless it would hold nothing but dashes.
func (t *sideBySide) row(label string, cell func(*Result) string) {
	row := []string{label}
	for _, result := range t.results {
		row = append(row, cell(result))
	}
	if slices.ContainsFunc(row[1:], func(text string) bool { return text != dash }) {
		t.rows = append(t.rows, row)
	}
}

// countRow adds a row of counts, unless all are zero.
func (t *sideBySide) countRow(label string, count func(*Result) int) {
	if slices.ContainsFunc(t.results, func(r *Result) bool { return count(r) > 0 }) {
		t.row(label, func(r *Result) string { return strconv.Itoa(count(r)) })
	}
}

// section is empty if no row was added.
func (t *sideBySide) section(title string, text ...string) []Section {
	if len(t.rows) < 2 {
		return nil
	}
	return []Section{{Title: title, Table: t.rows, Text: text}}
}

// keysOf lists, sorted, the keys that any of the results has in a map.
func keysOf[K ~string, V any](results []*Result, of func(*Result) map[K]V) (keys []K) {
	for _, result := range results {
		for key := range of(result) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
