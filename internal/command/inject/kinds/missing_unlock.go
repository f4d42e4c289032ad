package kinds

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// missingUnlock removes the only release of a lock that the function took.
func missingUnlock(c *Change, s *syntax.Stmt) *Defect {
	lock, method := methodCall(s, "Unlock|RUnlock|unlock|release")
	if lock.Len() == 0 || len(s.Func.Block.Uses(lock.Through(method))) != 1 {
		return nil
	}
	for inner := s; inner != nil; inner = inner.Parent {
		for _, earlier := range slices.Backward(inner.Before) {
			taken, how := methodCall(earlier, "Lock|RLock|lock|acquire")
			if !taken.Equal(lock) {
				continue
			}
			return defect(earlier.Head, c.removeCleanup(s),
				"%s is locked with %s()%s and never released, since %s() is missing. "+
					"The next caller that needs the lock blocks forever (deadlock).", lock, how, inFunc(s), method).
				alsoAt(s.Span.Slice(0, 1)).provedBy(restOfFunc(earlier))
		}
	}
	return nil
}
