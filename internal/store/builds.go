package store

import (
	"database/sql"

	"fairtrial/internal/store/record"
)

// BuildTask stands in a Key for the making of a candidate, whose exchanges belong to no episode.
const BuildTask = -1

// The kinds of note on what a built agent did while it was scored.
const (
	// ArchitectureNote is how it used models in a conversation.
	ArchitectureNote NoteKind = "architecture"
	// RefusalNote is a request of its own that the gateway turned down.
	RefusalNote NoteKind = "refusal"
)

// PlanSuite has a candidate do each task of one suite once.
func (d *Draft) PlanSuite(candidate, suiteName string) {
	d.apply(do("INSERT INTO episodes (candidate, task, repeat) SELECT ?, id, 0 FROM tasks WHERE suite = ?", candidate, suiteName))
}

// AddKit stores a business's kit, with what reports must know of its facts.
func (d *Draft) AddKit(suiteName string, facts any, archive []byte) {
	d.apply(do("INSERT INTO kits VALUES (?, ?, ?)", suiteName, text(facts), archive))
}

// KitFacts decodes what was stored of a business's facts into target.
func (f *File) KitFacts(suiteName string, target any) error {
	return f.one(target, "SELECT facts FROM kits WHERE suite = ?", suiteName)
}

// Kit reads the archive of a business's kit.
func (f *File) Kit(suiteName string) ([]byte, error) {
	return f.blob("SELECT archive FROM kits WHERE suite = ?", suiteName)
}

func setBuild(candidate string, made *record.Build, workspace []byte) change {
	return do("INSERT OR REPLACE INTO builds VALUES (?, ?, ?)", candidate, text(made), workspace)
}

// AddBuild stores a build that was made elsewhere.
func (d *Draft) AddBuild(candidate string, made *record.Build, workspace []byte) {
	d.apply(setBuild(candidate, made, workspace))
}

// SetBuild stores a finished build, in place of any earlier try.
func (f *File) SetBuild(candidate string, made *record.Build, workspace []byte) error {
	return f.write(setBuild(candidate, made, workspace))
}

// ReopenBuild makes a finished build pending again. The listed exchanges will not be replayed.
func (f *File) ReopenBuild(candidate string, failed []int64) error {
	return f.write(append(supersede(failed), do("DELETE FROM builds WHERE candidate = ?", candidate))...)
}

// Build decodes a build's record into target, which stays as it is if the build has not finished.
func (f *File) Build(candidate string, target *record.Build) error {
	return f.one(target, "SELECT (SELECT record FROM builds WHERE candidate = ?)", candidate)
}

// Workspace reads the archive of a finished build's agent.
func (f *File) Workspace(candidate string) ([]byte, error) {
	return f.blob("SELECT workspace FROM builds WHERE candidate = ?", candidate)
}

func (f *File) blob(query, name string) ([]byte, error) {
	rows, err := all(f, func(content *[]byte) []any { return []any{content} }, query, name)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, f.cannotRead(sql.ErrNoRows)
	}
	return rows[0], nil
}

// Requests is how often one model was asked.
type Requests struct {
	Model string
	Count int
}

// AgentRequests counts a candidate's own requests in its episodes, by model, the most asked first.
func (f *File) AgentRequests(candidate string) ([]Requests, error) {
	const query = `SELECT body ->> 'by', count(*) FROM exchanges
		WHERE candidate = ? AND task > 0 AND NOT superseded AND body ->> 'seat' = 'agent' GROUP BY 1 ORDER BY 2 DESC, 1`
	return all(f, func(r *Requests) []any { return []any{&r.Model, &r.Count} }, query, candidate)
}
