package judge

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/store/cache"
)

// A request is one caller's asking for some keys, which others may wait for.
type request struct {
	done chan struct{}
	// err may be read once done is closed.
	err error
}

// obtain returns once all keys have a ruling. It calls ask with the indexes of those that
// nobody else is asking for. Ask returns their rulings in order or, with an error, the
// first few.
//
// A key that brought an error brings the same one again, without another call, unless the
// error was only that its caller gave up.
func (j *Judge) obtain(ctx context.Context, keys []string, ask func(own []int) ([]match.Ruling, error)) error {
	for {
		mine := &request{done: make(chan struct{})}
		own, others := j.claim(keys, mine)
		if len(own)+len(others) == 0 {
			return nil
		}
		if len(own) > 0 {
			rulings, err := ask(own)
			j.settle(keys, own, rulings, ctx.Err() != nil)
			if ctx.Err() == nil {
				mine.err = err
			}
			close(mine.done)
			if err != nil {
				return err
			}
		}
		for key, other := range others {
			select {
			case <-other.done:
			case <-ctx.Done():
				return ctx.Err()
			}
			if _, ok := j.Ruling(key); !ok && other.err != nil {
				return other.err
			}
		}
	}
}

// obtainFor is obtain for items that each have a key. Ask gets those that are still open, at
// most maxPairs at a time.
func obtainFor[T any](
	ctx context.Context, j *Judge, items []T, key func(T) string, ask func(open []T) ([]match.Ruling, error),
) error {
	for chunk := range slices.Chunk(items, maxPairs) {
		keys := make([]string, len(chunk))
		for i, item := range chunk {
			keys[i] = key(item)
		}
		err := j.obtain(ctx, keys, func(own []int) ([]match.Ruling, error) {
			open := make([]T, len(own))
			for k, i := range own {
				open[k] = chunk[i]
			}
			return ask(open)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// claim sorts the keys that have no ruling into those that become the request's own, and
// those that other requests have.
func (j *Judge) claim(keys []string, mine *request) (own []int, others map[string]*request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	others = map[string]*request{}
	for i, key := range keys {
		_, known := j.stored(key)
		switch other := j.asked[key]; {
		case known, other == mine:
		case other != nil:
			others[key] = other
		default:
			j.asked[key] = mine
			own = append(own, i)
		}
	}
	return own, others
}

// settle stores a request's rulings. If its caller gave up, the keys that got none are
// released, so that the next caller asks again.
func (j *Judge) settle(keys []string, own []int, rulings []match.Ruling, gaveUp bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for k, i := range own {
		answered := k < len(rulings)
		if answered {
			r := rulings[k]
			r.Reason = j.client.Hide(r.Reason)
			j.known[keys[i]] = r
			j.cache.Put(cache.KeyOf(keys[i]), r)
		}
		if answered || gaveUp {
			delete(j.asked, keys[i])
		}
	}
}
