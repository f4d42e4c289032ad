package call

import (
	"context"
	"sync"
)

// A throttle limits how many calls run at once. Like TCP, it halves the limit
// when the server pushes back, and adds one for each limit's worth of answers.
type throttle struct {
	mu      sync.Mutex
	ceiling float64
	limit   float64
	running int
	// era counts the halvings. Calls that were already running when one came
	// tell nothing of the new limit.
	era     int
	waiting []chan struct{}
}

func newThrottle(n int) *throttle { return &throttle{ceiling: float64(n), limit: float64(n)} }

// enter waits for a place. Unless it fails, the caller has to leave.
func (t *throttle) enter(ctx context.Context) (era int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.running >= int(t.limit) {
		wake := make(chan struct{})
		t.waiting = append(t.waiting, wake)
		t.mu.Unlock()
		select {
		case <-wake:
		case <-ctx.Done():
		}
		t.mu.Lock()
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
	}
	t.running++
	return t.era, nil
}

func (t *throttle) leave(era int, answered, pushedBack bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running--
	switch {
	case pushedBack && era == t.era:
		t.limit, t.era = max(1, t.limit/2), t.era+1
	case answered:
		t.limit = min(t.ceiling, t.limit+1/t.limit)
	}
	for _, wake := range t.waiting {
		close(wake)
	}
	t.waiting = nil
}
