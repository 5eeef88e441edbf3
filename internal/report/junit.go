package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/store"
	"fairtrial/internal/terminal"
)

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Properties *junitProperties `xml:"properties"`
	Cases      []junitCase      `xml:"testcase"`
}

type junitProperties struct {
	Each []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a test suite for each candidate on each suite, and a test
// case for each episode. One that is unscored is an error, not a failure.
func WriteJUnit(out io.Writer, file *store.File) error {
	rows, err := readRows(file)
	if err != nil {
		return err
	}
	repeated := slices.ContainsFunc(rows, func(row episodeRow) bool { return row.Repeat > 0 })
	report := junitReport{junitCounts: junitCounts{Name: "fairtrial"}}
	var current *junitSuite
	for i := range rows {
		test := newJUnitCase(&rows[i], repeated)
		if current == nil || current.Name != test.Class {
			current = &junitSuite{junitCounts: junitCounts{Name: test.Class}, Properties: propertiesOf(rows[i].build)}
			report.Suites = append(report.Suites, current)
		}
		current.Cases = append(current.Cases, test)
		current.count(&test)
		report.count(&test)
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = io.WriteString(out, xml.Header+terminal.Safe(string(text))+"\n")
	}
	return err
}

func propertiesOf(build *Build) *junitProperties {
	if build == nil {
		return nil
	}
	properties := new(junitProperties)
	for i, figure := range build.figures() {
		if figure != "" {
			properties.Each = append(properties.Each, junitProperty{buildFigures[i], figure})
		}
	}
	return properties
}

func (c *junitCounts) count(test *junitCase) {
	c.Tests++
	c.Failures += oneIf(test.Failure != nil)
	c.Errors += oneIf(test.Error != nil)
	c.Skipped += oneIf(test.Skipped != nil)
}

func newJUnitCase(row *episodeRow, repeated bool) junitCase {
	test := junitCase{Name: row.task.Name, Class: row.Candidate + " on " + row.task.Suite}
	if repeated {
		test.Name += fmt.Sprintf(", repeat %d", row.Repeat)
	}
	if row.Tally == nil {
		test.Skipped = &junitProblem{Message: "this episode has not been run"}
		return test
	}
	if row.Tally.Timed() {
		test.Seconds = fmt.Sprintf("%.3f", row.Tally.Time/1000)
	}
	problem := &junitProblem{Message: row.reason(), Text: strings.Join(row.findings, "\n")}
	switch row.Tally.Status {
	case chat.Failed:
		test.Failure, problem.Type = problem, "model"
	case chat.Unscored:
		test.Error, problem.Type = problem, string(row.Tally.Fault)
	}
	return test
}
