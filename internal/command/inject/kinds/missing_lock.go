package kinds

import (
	"regexp"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

var lockName = regexp.MustCompile(`(?i)(?:^|_|[a-z])(?:lock|mutex)$`)

// missingLock writes to shared state without the lock that the diff shows
// another function holding for it.
func missingLock(c *Change, s *syntax.Stmt) *Defect {
	lock, guarded, edits := c.withoutLock(s)
	if edits == nil {
		return nil
	}
	for _, write := range guarded.Find("$x =|+=|-=|++|--", "$x [ *key ] =|+=|++", "delete ( $x ,",
		"$x . put|add|remove|append|pop|clear (") {
		field := write["x"]
		if field.Len() == 1 && !c.file.Is(lang.Java) || c.file.Is(lang.Java) && write[""].At(-1).Kind == syntax.Name {
			continue
		}
		for _, other := range c.file.Stmts {
			if other.Func == s.Func || !c.shows(other.Head) {
				continue
			}
			otherLock, otherGuarded := lockedBy(other)
			if uses := otherGuarded.Uses(field); otherLock.Equal(lock) && len(uses) > 0 && c.shows(uses[0]) {
				return defect(write[""], edits, "%s is written%s without holding the lock (%s) that guards it%s. "+
					"Concurrent calls cause a data race.", field, inFunc(s), lock, inFunc(other)).
					alsoAt(s.Span.Slice(0, 1)).provedBy(other.Head, uses[0], s.Func.Span.Through(write[""]))
			}
		}
	}
	return nil
}

// lockedBy returns the lock that a statement takes, and the code that holds it.
func lockedBy(s *syntax.Stmt) (lock, guarded syntax.Span) {
	if s.Keyword == "synchronized" || s.Keyword == "with" && s.Span.At(0).Norm == "with" &&
		lockName.MatchString(s.Head.Name()) {
		return s.Head, s.Block
	}
	lock, _ = methodCall(s, "Lock|RLock")
	if release := releaseOf(s, lock); release != nil && release.Keyword != "defer" {
		return lock, s.Rest().Before(release.Span)
	} else if release != nil {
		return lock, s.Rest()
	}
	return syntax.Span{}, syntax.Span{}
}

// releaseOf returns the statement after s, in its block, that unlocks a Go mutex.
func releaseOf(s *syntax.Stmt, lock syntax.Span) *syntax.Stmt {
	if lock.Len() == 0 {
		return nil
	}
	for _, later := range s.After {
		if receiver, _ := methodCall(later, "Unlock|RUnlock"); receiver.Equal(lock) {
			return later
		}
	}
	return nil
}

// withoutLock is lockedBy, with the edits that take the locking out.
func (c *Change) withoutLock(s *syntax.Stmt) (lock, guarded syntax.Span, edits []edit) {
	lock, guarded = lockedBy(s)
	switch {
	case guarded.Len() == 0:
		return lock, guarded, nil
	case !c.file.Is(lang.Go):
		return lock, guarded, c.unwrap(s)
	case len(s.Func.Block.Find(". Lock|RLock|Unlock|RUnlock (")) != 2:
		return lock, guarded, nil
	}
	release := releaseOf(s, lock)
	if release != s.After[0] {
		return lock, guarded, all(c.removeLines(s.Span), c.removeLines(release.Span))
	}
	both := &syntax.Stmt{Span: s.Span.Through(release.Span), Before: s.Before, After: release.After}
	return lock, guarded, c.remove(both)
}
