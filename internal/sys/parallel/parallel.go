// Package parallel spreads a loop over goroutines.
package parallel

import (
	"sync"
	"sync/atomic"
)

// Each calls do(0) to do(n-1), in that order and at most workers at a time. Once
// one returns an error, no more are started; Each returns the first.
func Each(n, workers int, do func(i int) error) error {
	var (
		next  atomic.Int64
		first atomic.Pointer[error]
		wg    sync.WaitGroup
	)
	for range min(n, workers) {
		wg.Go(func() {
			for i := int(next.Add(1)); i <= n && first.Load() == nil; i = int(next.Add(1)) {
				if err := do(i - 1); err != nil {
					first.CompareAndSwap(nil, &err)
				}
			}
		})
	}
	wg.Wait()
	if err := first.Load(); err != nil {
		return *err
	}
	return nil
}
