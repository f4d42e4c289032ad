package repair

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// Corrections returns the edits of a file that repair something. Imports, new
// functions and renamed variables only serve those, unless the fix has no other.
func (fix *Fix) Corrections(f File) []source.Edit {
	if f.Header.OldPath == "" || !fix.MayHoldDefect(f.Header.Path()) {
		return nil
	}
	if fix.OnlyLayout() {
		return f.Change.Exact[:min(len(f.Change.Exact), MaxClues)]
	}
	if !fix.correctsCode() {
		return f.FirstEdits()
	}
	return slices.DeleteFunc(slices.Clone(f.FirstEdits()), func(e source.Edit) bool { return !corrects(f.Change, e) })
}

func (fix *Fix) correctsCode() bool {
	return slices.ContainsFunc(fix.Files, func(f File) bool {
		return fix.MayHoldDefect(f.Header.Path()) &&
			slices.ContainsFunc(f.FirstEdits(), func(e source.Edit) bool { return corrects(f.Change, e) })
	})
}

func corrects(c *source.Comparison, e source.Edit) bool {
	_, inside := c.Enclosing(e)
	return inside && !isImport(c, e) && !c.Tidies(e) && !c.IsStamp(e)
}

func isImport(c *source.Comparison, e source.Edit) bool {
	return e.Old.Len() > 0 && c.Old.IsImport(e.Old.From) || e.Old.Len() == 0 && c.New.IsImport(e.New.From)
}

// A fix is focused if it corrects at most so many places, and changes at most so
// many lines of code.
const maxCorrections, maxLines = 8, 60

// Doubt returns a sentence that says why the fix may not repair one defect that a
// reviewer could see, or "".
func (fix *Fix) Doubt() string {
	places, lines, inLogic := 0, 0, false
	for _, f := range fix.Files {
		if !fix.MayHoldDefect(f.Header.Path()) {
			continue
		}
		inLogic = inLogic || source.LayerOf(f.Header.Path()) == source.Logic
		places += len(fix.Corrections(f))
		for _, e := range f.Change.Edits {
			lines += e.Old.Len() + e.New.Len()
		}
	}
	const question = " Is this a defect that a reviewer should catch?"
	switch {
	case source.RoleOf(fix.Files[0].Header.Path()) != source.Code:
		return "The fix changes only tests or generated files." + question
	case fix.editsTests && (message.IsAboutTests(fix.Commit.Subject()) || fix.onlyDropsUnused()):
		return "The fix seems to repair a test, and its change of other code may only serve that." + question
	case !inLogic:
		return "The fix changes only settings, or code in a language that reviewtest does not know." + question
	case fix.onlyTypes():
		return "The fix changes only types." + question
	case fix.onlyWords():
		return "The fix changes only the words of a message." + question
	case places > maxCorrections || lines > maxLines:
		return "The fix changes much code, so the labelled lines may not be the ones with the defect."
	}
	return ""
}

// onlyDropsUnused reports whether the fix only removes variables that their files do not use.
func (fix *Fix) onlyDropsUnused() bool {
	return fix.correctsOnly(func(f File, e source.Edit) bool {
		if e.New.Len() > 0 || e.Old.Len() != 1 || f.Change.Old.Indent(e.Old.From) != "" {
			return false
		}
		name := source.Defined(f.Change.Old.Words(e.Old.From))
		used, _ := f.Change.New.Mentions(name)
		return name != "" && !used
	})
}

// onlyTypes reports whether the fix changes nothing that runs, in a language whose
// types are only annotations.
func (fix *Fix) onlyTypes() bool {
	return !fix.OnlyLayout() && fix.correctsOnly(func(f File, e source.Edit) bool {
		name := f.Header.Path()
		if strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".pyi") {
			return true
		}
		language := lang.Of(name)
		return (language == lang.Python || language == lang.TypeScript) &&
			slices.Equal(f.Change.Old.WithoutTypes(e.Old), f.Change.New.WithoutTypes(e.New))
	})
}

// onlyWords reports whether each edit only rewords a string that reads as a sentence.
func (fix *Fix) onlyWords() bool {
	return !fix.OnlyLayout() && fix.correctsOnly(func(f File, e source.Edit) bool {
		before, beforeCode := f.Change.Old.SplitStrings(e.Old)
		after, afterCode := f.Change.New.SplitStrings(e.New)
		return slices.Equal(beforeCode, afterCode) && message.IsProse(before) && message.IsProse(after)
	})
}

func (fix *Fix) correctsOnly(holds func(File, source.Edit) bool) bool {
	some := false
	for _, f := range fix.Files {
		for _, e := range fix.Corrections(f) {
			if !holds(f, e) {
				return false
			}
			some = true
		}
	}
	return some
}
