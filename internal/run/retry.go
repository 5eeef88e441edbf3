package run

import (
	"errors"
	"slices"

	"fairtrial/internal/chat"
	"fairtrial/internal/config"
	"fairtrial/internal/store"
)

// ReopenUnscored makes every unscored episode pending again.
func ReopenUnscored(file *store.File, plan *config.Plan) error {
	faults := map[store.Key]chat.Fault{}
	err := file.EachEntry(func(entry store.Entry) error {
		if entry.Tally != nil && entry.Tally.Status == chat.Unscored {
			faults[entry.Key] = entry.Tally.Fault
		}
		return nil
	})
	for key, fault := range faults {
		switch {
		case !plan.Given:
		case fault == chat.ServerFault || fault == chat.UserFault: // only the grading can be done again
			continue
		default:
			fault = chat.JudgeFault
		}
		stored, readErr := file.Exchanges(key)
		if err = errors.Join(err, readErr); err != nil {
			break
		}
		err = file.Reopen(key, exchangesAtFault(stored, fault))
	}
	return err
}

// exchangesAtFault picks what a new try must not replay. The rest is kept: it is
// paid for, and asking again would give the model a second go at good turns.
func exchangesAtFault(stored []store.Stored, fault chat.Fault) (ids []int64) {
	for _, exchange := range stored {
		atFault := false
		switch fault {
		case chat.JudgeFault:
			atFault = exchange.Seat == chat.JudgeSeat
		case chat.ServerFault, chat.UserFault:
			atFault = exchange.Key == stored[len(stored)-1].Key || !slices.ContainsFunc(stored, func(other store.Stored) bool {
				return other.Key == exchange.Key && other.Outcome.Replied()
			})
		}
		if atFault {
			ids = append(ids, exchange.ID)
		}
	}
	return ids
}
