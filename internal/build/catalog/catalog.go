// Package catalog turns what the user wrote as BUSINESS into a business.
package catalog

import (
	"path/filepath"
	"strings"

	"fairtrial/internal/input"
	"fairtrial/internal/suite"
	"fairtrial/internal/suite/bank"
	"fairtrial/internal/suite/business"
	"fairtrial/internal/suite/tau2"
)

const tau2Prefix = "tau2:"

// Opened is a business, with what a run needs to know of where it came from.
type Opened struct {
	*business.Business
	// Suite describes the hidden cases. Its name is the business's in reports.
	Suite suite.Info
	// Source opens the same business from any working folder.
	Source string
	// Generated says that it depends on the seed.
	Generated bool
	// Private lists the files and folders that hold its hidden parts.
	Private []string
	// Workbench is the world for a builder's tests that name no sample. It holds nothing hidden.
	Workbench suite.Settings
}

// Open loads `bank`, tau2:DOMAIN_FOLDER, or the user's own business file or its
// folder. It gives nil after a problem.
func Open(name string, seed uint64, size string, problems *input.Problems) *Opened {
	before := problems.Count()
	opened := open(name, seed, size, problems)
	if problems.Count() > before {
		return nil
	}
	if len(opened.Samples) > 0 {
		opened.Workbench = opened.Samples[0].Task.Settings
	}
	return opened
}

func open(name string, seed uint64, size string, problems *input.Problems) *Opened {
	if name == bank.Name {
		generated, err := bank.Generate(seed, size)
		if err != nil {
			problems.AddError("--size", err)
		}
		return &Opened{Business: generated, Suite: suite.Info{Name: name}, Source: name, Generated: true}
	}
	place, isTau2 := strings.CutPrefix(name, tau2Prefix)
	absolute, err := filepath.Abs(place)
	if err != nil {
		problems.AddError(name, err)
		return nil
	}
	if !isTau2 {
		return openOwn(absolute, problems)
	}
	domain, info := tau2.Business(place, problems)
	return &Opened{Business: domain, Suite: info, Source: tau2Prefix + absolute, Private: []string{absolute}}
}
