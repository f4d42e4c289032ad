package origin

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// failing is the weight for making a function fail in a new way, which the fix
// then has its caller handle.
const failing = 1.5

// A failure is a way for a function to fail.
type failure int

const (
	byNothing failure = iota + 1
	byException
)

func isNothing(word string) bool {
	return slices.Contains([]string{"null", "NULL", "nullptr", "nil", "None", "undefined"}, word)
}

// failureOf returns how a line makes its function fail, or 0.
func failureOf(words []string) failure {
	switch i := slices.Index(words, "return"); {
	case i >= 0 && i+1 < len(words) && isNothing(words[i+1]):
		return byNothing
	case slices.Contains(words, "throw") || slices.Contains(words, "raise"):
		return byException
	}
	return 0
}

// guardedCalls returns the functions whose failure a fix that only adds goes on
// to handle: by a test of the value that one gave, or by a try around it.
func guardedCalls(fix *repair.Fix) map[string]failure {
	calls := map[string]failure{}
	if !fix.OnlyAdds() {
		return calls
	}
	note := func(words []string, how failure) {
		for k := 1; k < len(words); k++ {
			if words[k] == "(" && source.IsName(words[k-1]) {
				calls[words[k-1]] = how
			}
		}
	}
	for _, f := range fix.Files {
		for _, e := range f.FirstEdits() {
			function, inside := f.Enclosing(e)
			if !inside || e.New.Len() == 0 {
				continue
			}
			guard := f.New.Words(e.New.From)
			if guard[0] == "try" && e.Old.To < len(f.Old.Lines) {
				note(f.Old.Words(e.Old.To), byException)
			}
			for i := function.From; i < e.Old.From && slices.ContainsFunc(guard, isNegation); i++ {
				if words := f.Old.Words(i); source.Declared(words) == "" && slices.Contains(guard, source.Defined(words)) {
					note(words, byNothing)
				}
			}
		}
	}
	return calls
}

func isNegation(word string) bool { return word == "!" || word == "not" || isNothing(word) }

// chargeFailing charges a suspect that gave one of the functions its first
// failure of the kind that the fix handles.
func (s *search) chargeFailing(ctx context.Context, k *suspect, hunks []hunk, calls map[string]failure) error {
	if len(calls) == 0 {
		return nil
	}
	for _, h := range hunks {
		for _, l := range h.after {
			how := failureOf(l.words)
			if l.Op != '+' || how == 0 || h.oldPath == "" {
				continue
			}
			c, err := s.compare(ctx, git.Blame{Commit: k.Hash, Path: h.path, Parent: k.Parent(), ParentPath: h.oldPath})
			if err != nil || c == nil {
				return err
			}
			head := c.New.Function(l.at - 1).From
			if calls[source.Declared(c.New.Words(head))] == how && couldNotFail(c, head, how) {
				k.charge(failing, Mark{Path: h.path, Line: l.at, Fixed: -1})
				k.direct = true
				return nil
			}
		}
	}
	return nil
}

// couldNotFail reports whether the function that starts at a new line was there
// before, without that failure.
func couldNotFail(c *source.Comparison, head int, how failure) bool {
	old := c.OldLines(head)
	if old.Len() == 0 {
		return false
	}
	for i, end := old.From, c.Old.Function(old.From).To; i < end; i++ {
		if failureOf(c.Old.Words(i)) == how {
			return false
		}
	}
	return true
}
