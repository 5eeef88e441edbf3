package store

import (
	"slices"

	"fairtrial/internal/chat"
	"fairtrial/internal/episode"
	"fairtrial/internal/store/record"
)

// sessionNote holds the Session. There is at most one.
const sessionNote NoteKind = "session"

// Session is the work that a cluster has in hand for the run. The zero value is none.
type Session struct {
	ID string `json:"id"`
	// Address and Namespace say where it was begun.
	Address   string `json:"address"`
	Namespace string `json:"namespace"`
	// Terms is a digest of the settings that it was given.
	Terms string `json:"terms"`
	// Landed is how many entries of its log are in this file.
	Landed int `json:"landed"`
}

// Session reads what Land last stored.
func (f *File) Session() (session Session, err error) {
	err = f.one(&session, "SELECT max(text) FROM notes WHERE kind = ?", string(sessionNote))
	return session, err
}

// Landing is what a worker did for one episode or build. Record and Tally, or
// Build, are nil unless it finished.
type Landing struct {
	Key
	Exchanges []chat.Exchange
	// Probes are the candidate's, and belong to no episode.
	Probes []chat.Exchange
	Notes  []Note
	Record *episode.Record
	Tally  *episode.Tally
	// Unused has the positions, in Exchanges of the file, of those that the replay passed over.
	Unused    []int64
	Build     *record.Build
	Workspace []byte
}

const supersedeAt = `UPDATE exchanges SET superseded = 1 WHERE id =
	(SELECT id FROM exchanges WHERE ` + byKey + ` AND NOT superseded ORDER BY id LIMIT 1 OFFSET ?)`

// Land stores the landings and the session in one commit.
func (f *File) Land(session Session, landings ...Landing) error {
	changes := []change{do("DELETE FROM notes WHERE kind = ?", string(sessionNote))}
	if session.ID != "" {
		changes = append(changes, Note{Kind: sessionNote, Text: text(session)}.insert())
	}
	for _, landing := range landings {
		for _, position := range slices.Backward(slices.Sorted(slices.Values(landing.Unused))) {
			changes = append(changes, do(supersedeAt, landing.values(position)...))
		}
		for i := range landing.Exchanges {
			changes = append(changes, exchangeChanges(landing.Key, &landing.Exchanges[i])...)
		}
		for i := range landing.Probes {
			changes = append(changes, exchangeChanges(Key{Candidate: landing.Candidate}, &landing.Probes[i])...)
		}
		for _, note := range landing.Notes {
			changes = append(changes, note.insert())
		}
		if landing.Record != nil {
			changes = append(changes, finishChanges(landing.Key, landing.Record, landing.Tally)...)
		}
		if landing.Build != nil {
			changes = append(changes, setBuild(landing.Candidate, landing.Build, landing.Workspace))
		}
	}
	return f.write(changes...)
}
