package store

import "fairtrial/internal/chat"

// Progress counts the episodes that are planned, and those that have finished.
func (f *File) Progress() (finished, planned int, err error) {
	err = f.each("SELECT count(tally), count(*) FROM episodes", nil, func(scan func(...any) error) error {
		return scan(&finished, &planned)
	})
	return finished, planned, err
}

// EachStatus is EachEntry without the cost of decoding tallies. The status of an
// episode that has not finished is empty.
func (f *File) EachStatus(visit func(Key, chat.Status)) error {
	const query = "SELECT candidate, task, repeat, coalesce(tally ->> 'status', '') FROM episodes"
	var key Key
	var status string
	return f.each(query, nil, func(scan func(...any) error) error {
		if err := scan(&key.Candidate, &key.Task, &key.Repeat, &status); err != nil {
			return err
		}
		visit(key, chat.Status(status))
		return nil
	})
}
