package run

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"fairtrial/internal/store"
)

// succession is what a conductor finds in the log of those before it.
type succession struct {
	open map[string]logEntry
	// unfinished has, in order, the closed tickets of episodes that must go on.
	unfinished map[store.Key][]logEntry
	spent      float64
	over       bool
}

// takeOver reads the brief and the log, and closes the tickets that a lost
// conductor left open. Those of builds, which may take hours, are inherited instead.
func (c *conductor) takeOver(ctx context.Context) (over bool, err error) {
	found := &succession{open: map[string]logEntry{}, unfinished: map[store.Key][]logEntry{}}
	err = readShelf(ctx, c.cluster.Shelf(briefOf(c.session)), func(part excerpt) error {
		c.file.include(part)
		return nil
	})
	if err != nil || c.file.whole.Terms == nil { // with no brief there is nothing to do
		return true, err
	}
	c.builds = len(c.file.unmadeBuilds())
	if err := c.claimLog(ctx, found); err != nil || found.over {
		return true, err
	}
	for ticket, offered := range found.open {
		if offered.Key.IsBuild() {
			c.inherited[offered.Key] = offered
			delete(found.open, ticket)
		}
	}
	for _, tickets := range found.unfinished {
		for _, closed := range tickets {
			result, err := readTicket(ctx, c.cluster.Shelf(closed.Ticket), closed.Items)
			if err != nil {
				return false, err
			}
			c.file.advance(&closed, result.exchanges)
		}
	}
	spent, err := c.closeAll(ctx, slices.Collect(maps.Values(found.open)))
	c.file.include(excerpt{Spending: []store.Spend{{USD: found.spent + spent}}})
	return false, err
}

// claimLog writes an entry of the new epoch, after which those of earlier ones count for nothing.
func (c *conductor) claimLog(ctx context.Context, found *succession) error {
	visit := func(entry logEntry) error {
		c.replay(entry, found)
		return nil
	}
	if err := c.log.read(ctx, visit); err != nil || found.over {
		return err
	}
	if err := c.write(ctx, logEntry{}); err != nil {
		return err
	}
	if err := c.log.read(ctx, visit); err != nil {
		return err
	}
	if c.log.epoch != c.epoch {
		return errors.New("another conductor is still writing the log")
	}
	return nil
}

func (c *conductor) replay(entry logEntry, found *succession) {
	c.file.learn(entry.Notes)
	found.spent, found.over = found.spent+entry.USD, found.over || entry.Last
	switch {
	case entry.Ticket == "":
	case !entry.closesTicket():
		found.open[entry.Ticket] = entry
	case !entry.finished():
		delete(found.open, entry.Ticket)
		found.unfinished[entry.Key] = append(found.unfinished[entry.Key], entry)
	default:
		delete(found.open, entry.Ticket)
		delete(found.unfinished, entry.Key)
		c.file.advance(&entry, nil)
	}
}

// closeAll lets the tickets that workers have begun finish, and takes back the rest.
func (c *conductor) closeAll(ctx context.Context, open []logEntry) (spent float64, err error) {
	group, ctx := errgroup.WithContext(ctx)
	for i := range open {
		group.Go(func() (err error) {
			if err = c.cluster.Withdraw(ctx, open[i].Ticket); err == nil {
				open[i], _, err = c.close(ctx, open[i])
			}
			return err
		})
	}
	err = group.Wait()
	for _, closed := range open {
		spent += closed.USD
	}
	return spent, err
}
