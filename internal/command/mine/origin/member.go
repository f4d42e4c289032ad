package origin

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// forgotten is the weight for having brought in the field or the constant that
// a fix goes on to handle, as by freeing it or giving it a case of its own.
const forgotten = 1.2

// A member is a field or a constant that the lines of a fix use.
type member struct {
	// fixed is the index of the fix's file.
	fixed int
	// foreign is true if that file never used it, and the fix's message names it.
	// Only then is another file searched, where a common word is new all the time.
	foreign bool
}

// membersOf returns the members that a fix which only adds is the first to use
// in their function. Methods are left out: a helper is often newer than the defect.
func membersOf(fix *repair.Fix) map[string]member {
	members := map[string]member{}
	if !fix.OnlyAdds() {
		return members
	}
	topics := message.Topics(message.Describe(fix.Story))
	for n, f := range fix.Files {
		inFile := map[string]bool{}
		f.Old.AddNames(inFile, source.Span{To: len(f.Old.Lines)})
		for _, e := range f.FirstEdits() {
			function, inside := f.Enclosing(e)
			had := map[string]bool{}
			f.Old.AddNames(had, function)
			for i := e.New.From; inside && i < e.New.To; i++ {
				words := f.New.Words(i)
				for k := 1; k < len(words); k++ {
					name, isCalled := words[k], k+1 < len(words) && words[k+1] == "("
					if len(name) < 4 || !source.IsName(name) || isCalled || had[name] || !selects(words[k-1]) {
						continue
					}
					named := slices.ContainsFunc(topics, func(topic string) bool { return strings.HasPrefix(topic, strings.ToLower(name)) })
					members[name] = member{n, named && !inFile[name]}
				}
			}
		}
	}
	return members
}

// chargeForgotten charges a suspect that gave one of the members to a file that
// was there before it.
func (s *search) chargeForgotten(ctx context.Context, k *suspect, members map[string]member) error {
	if len(members) == 0 {
		return nil
	}
	for _, f := range k.patch {
		if f.OldPath == "" || f.NewPath == "" || source.RoleOf(f.NewPath) != source.Code {
			continue
		}
		lines := s.definitions(f, members)
		if len(lines) == 0 {
			continue
		}
		before, err := s.repo.File(ctx, k.Parent(), f.OldPath, source.MaxSize)
		if errors.Is(err, git.ErrTooLarge) {
			continue
		} else if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(lines)) {
			if !strings.Contains(before, name) && !renames(f, lines[name]) {
				k.charge(forgotten, Mark{Path: f.NewPath, Line: lines[name], Fixed: -1})
				return nil
			}
		}
	}
	return nil
}

// renames reports whether the new line only puts another word into an old one.
func renames(f diff.File, line int) bool {
	for _, h := range f.Hunks {
		after := side(f.NewPath, h, '+')
		i := slices.IndexFunc(after, func(l codeLine) bool { return l.at == line })
		if i < 0 {
			continue
		}
		return slices.ContainsFunc(side(f.NewPath, h, '-'), func(old codeLine) bool {
			return old.Op == '-' && slices.EqualFunc(old.words, after[i].words, func(a, b string) bool { return a == b || source.IsName(a) && source.IsName(b) })
		})
	}
	return false
}

// definitions returns, for each member, the last line that f adds to declare or
// set it. To read a library's field for the first time is not to bring it in.
func (s *search) definitions(f diff.File, members map[string]member) map[string]int {
	lines := map[string]int{}
	for _, h := range f.Hunks {
		for _, l := range side(f.NewPath, h, '+') {
			for k, word := range l.words {
				m, ok := members[word]
				if !ok || l.Op != '+' || !m.foreign && s.fix.Files[m.fixed].OldPath != f.NewPath {
					continue
				}
				next := l.words[k+1 : min(len(l.words), k+3)]
				if isSet := len(next) == 2 && next[0] == "=" && next[1] != "="; isSet || k == 0 || !selects(l.words[k-1]) {
					lines[word] = l.at
				}
			}
		}
	}
	return lines
}

// selects accepts the token before the name of a member.
func selects(token string) bool {
	return slices.Contains([]string{".", "->", ">", ":", "::", "case"}, token)
}
