package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"fairtrial/internal/input"
)

// Building is the part of a plan that only `build` and `kit` use.
type Building struct {
	Builders []Builder `json:"builders,omitempty"`
	// Client answers the builders' questions. It defaults to the user's model.
	Client *Member `json:"client,omitempty"`
	// Menu has the models that a built agent may call.
	Menu []Member `json:"menu,omitempty"`
	// Budget is the USD that a conversation may cost on average.
	Budget *float64 `json:"budget,omitempty"`
	// Mounts are shown, read-only, to builders and to what they build.
	Mounts []string `json:"mounts,omitempty"`

	// Builds is nil in any other run.
	Builds *Builds `json:"builds,omitempty" input:"-"`
}

// Builds is what a run of `build` makes.
type Builds struct {
	Experiment
	Businesses []Business `json:"businesses"`
	Each       []Build    `json:"each"`
	// Private lists files and folders that no sandbox may show.
	Private []string `json:"private,omitempty"`
}

// Of finds the build that makes a candidate, which must be one of the plan's.
func (b *Builds) Of(candidate string) Build {
	return b.Each[slices.IndexFunc(b.Each, func(each Build) bool { return each.Candidate == candidate })]
}

// Experiment is how a kit departs from the usual.
type Experiment struct {
	Size    string   `json:"size,omitempty"`
	Oracle  bool     `json:"oracle,omitempty"`
	Hint    string   `json:"hint,omitempty"`
	Defects []string `json:"defects,omitempty"`
}

// Business says where a business came from, and which evidence it had then.
type Business struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Digest string `json:"digest"`
}

// Build is one builder making one agent, which is then the candidate.
type Build struct {
	Candidate string `json:"candidate"`
	Builder   string `json:"builder"`
	Business  string `json:"business"`
	Repeat    int    `json:"repeat"`
}

// BuildFlags are the command line's changes to Building.
type BuildFlags struct {
	// Builders are [NAME=][PRESET:]ENDPOINT/MODEL, or names from the file.
	Builders, Menu, Mounts []string
	Client                 string
	Budget                 *float64
	// NoBuilders leaves out the builders and the client, where none will work.
	NoBuilders bool
}

func (b *Building) members() []*Member {
	members := pointers(b.Menu)
	for i := range b.Builders {
		if b.Builders[i].HasModel() {
			members = append(members, &b.Builders[i].Member)
		}
	}
	if b.Client != nil {
		members = append(members, b.Client)
	}
	return members
}

// applyBuildFlags keeps either the builders or the candidates, so that one file
// serves both commands and neither asks for the other's keys.
func (p *Plan) applyBuildFlags(flags Flags) {
	given := flags.Build
	if given == nil {
		p.Building = Building{}
		return
	}
	var configured []Member
	for _, member := range p.Members() {
		configured = append(configured, *member)
	}
	p.Candidates, p.Budget = nil, cmp.Or(given.Budget, p.Budget)
	if len(given.Menu) > 0 {
		p.Menu = nil
		for _, text := range given.Menu {
			p.Menu = append(p.Menu, p.helperFrom("--menu", text, configured))
		}
	}
	if given.Client != "" {
		p.Client = new(p.helperFrom("--client", given.Client, configured))
	} else if p.Client == nil && p.User != nil {
		p.Client = new(*p.User)
	}
	p.anchorMounts(filepath.Dir(flags.File), given.Mounts)
	if len(given.Builders) > 0 {
		p.Builders = p.buildersFrom(given.Builders, configured)
	}
	if given.NoBuilders {
		p.Builders, p.Client = nil, nil
	}
}

func (p *Plan) anchorMounts(dir string, given []string) {
	for i, mount := range p.Mounts {
		p.Mounts[i] = anchored(dir, mount)
	}
	for _, mount := range given {
		p.Mounts = append(p.Mounts, anchored(".", mount))
	}
	for i := range p.Builders {
		p.Builders[i].anchor(dir)
	}
}

func anchored(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	absolute, _ := filepath.Abs(path) // with no working folder, the mount is reported missing
	return absolute
}

func (p *Plan) buildersFrom(texts []string, configured []Member) (builders []Builder) {
	for _, text := range texts {
		if i := slices.IndexFunc(p.Builders, func(b Builder) bool { return b.Name == text }); i >= 0 {
			builders = append(builders, p.Builders[i])
			continue
		}
		var builder Builder
		named := memberFrom("--builder", text)
		if preset, model, _ := strings.Cut(named.Model, ":"); slices.Contains(PresetNames(), preset) {
			builder.Preset, named.Model = preset, model
		}
		builder.Member = p.helperFrom("--builder", named.Model, configured)
		builder.Name = named.Name
		builders = append(builders, builder)
	}
	return builders
}

func (p *Plan) nameBuilding(problems *input.Problems) {
	var builders []*Member
	for i := range p.Builders {
		builder := &p.Builders[i]
		builder.Name = cmp.Or(builder.Name, builder.defaultName())
		builders = append(builders, &builder.Member)
	}
	giveNames(builders, problems)
	giveNames(pointers(p.Menu), problems)
	if p.Client != nil {
		giveNames([]*Member{p.Client}, problems)
	}
	if p.Budget != nil && *p.Budget <= 0 {
		problems.Add("budget", "write the US dollars that a conversation may cost, such as 0.05; it must be above 0")
	}
}

// Builder finds a builder by name. It is nil for an agent finished by hand.
func (b *Building) Builder(name string) *Builder {
	if i := slices.IndexFunc(b.Builders, func(builder Builder) bool { return builder.Name == name }); i >= 0 {
		return &b.Builders[i]
	}
	return nil
}

// MakesBuilds reports whether the candidates are made by builders, and played in a sandbox.
func (p *Plan) MakesBuilds() bool { return p.Builds != nil && !p.Given }

// BuildMembers lists the models that are asked while a candidate is built, the builder's first.
func (p *Plan) BuildMembers(candidate string) (members []*Member) {
	if builder := p.Builder(p.Builds.Of(candidate).Builder); builder != nil && builder.HasModel() {
		members = append(members, &builder.Member)
	}
	members = slices.Concat(members, []*Member{p.Client, p.User}, pointers(p.Menu))
	return slices.DeleteFunc(members, func(member *Member) bool { return member == nil })
}
