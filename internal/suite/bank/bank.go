// Package bank generates a bank's customer cases from a seed, joins them with
// its facts and evidence into a business, and proves the result fair.
package bank

import (
	"cmp"
	"slices"
	"strconv"

	"fairtrial/internal/input"
	"fairtrial/internal/suite"
	"fairtrial/internal/suite/business"
	api "fairtrial/internal/world/bank"
	"fairtrial/internal/world/bank/evidence"
	"fairtrial/internal/world/bank/policy"
	"fairtrial/internal/world/bank/prose"
)

// Name is the suite's, and its world's.
const Name = "bank"

// Generate makes the bank of a seed, for a build. The size is "small", or ""
// for the default. Its tasks hold neither the seed nor a search tool.
func Generate(seed uint64, size string) (*business.Business, error) {
	d, err := drawBank(seed, size)
	if err != nil {
		return nil, err
	}
	return d.business(), nil
}

// Suite is the hidden cases as a customer suite, in which the agent searches
// the evidence itself.
func Suite(options suite.Options, problems *input.Problems) suite.Suite {
	d, err := drawBank(options.Seed, options.Size)
	if err != nil {
		problems.AddError(Name, err)
		return suite.Empty()
	}
	count := cmp.Or(options.Count, len(d.hidden))
	if count < 0 || count > len(d.hidden) {
		problems.Add("--count", "this bank has %d cases; ask for 1 to that many", len(d.hidden))
		return suite.Empty()
	}
	library := &api.Edition{Seed: options.Seed, Size: options.Size}
	var tasks []*suite.Task
	for _, v := range d.hidden[:count] {
		tasks = append(tasks, d.task(v, library))
	}
	words := prose.Words{"seed": strconv.FormatUint(options.Seed, 10), "size": cmp.Or(options.Size, "default")}
	return suite.Suite{Info: suite.Info{Name: Name, Notes: []string{prose.Put(texts().Note, words)}}, Tasks: slices.Values(tasks)}
}

func (d *drawn) business() *business.Business {
	b := &business.Business{Name: d.Name, Brief: prose.Put(texts().Brief, d.words())}
	hints := map[string]string{}
	for _, document := range evidence.Write(d.Policy) {
		b.Evidence = append(b.Evidence, business.Document{Path: document.Path, Text: document.Text, Facts: document.Facts})
		if document.Hints != "" {
			hints[document.Hints] = document.Path
		}
	}
	for _, fact := range d.Facts {
		b.Facts = append(b.Facts, business.Fact{
			ID: fact.ID, Topic: fact.Kind.Topic, Statement: fact.Statement(), ClientOnly: fact.ClientOnly, Hint: hints[fact.ID],
		})
	}
	b.Samples, b.Hidden = d.cases(d.samples), d.cases(d.hidden)
	return b
}

func (d *drawn) cases(visits []*visit) (cases []business.Case) {
	for _, v := range visits {
		cases = append(cases, business.Case{Task: d.task(v, nil), Facts: v.facts})
	}
	return cases
}

func (d *drawn) words() prose.Words {
	return prose.Words{"bank": d.Name, "client": d.Client.String(), "today": policy.Today.String()}
}
