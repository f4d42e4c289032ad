package rank

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
)

// scoreMessage says how much a message sounds like the fix of a real defect,
// and why. It is 0 for any other commit. Words decide before any pattern runs,
// since this is done for every commit.
func scoreMessage(subject, whole string) (score float64, reasons []string) {
	words := message.Words(subject)
	if len(words) == 0 || isChore(words[0], subject) || hasChoreScope(subject) {
		return 0, nil
	}
	add := func(holds bool, points float64, reason string) {
		if holds {
			score, reasons = score+points, append(reasons, reason)
		}
	}
	body := strings.ToLower(whole[len(subject):])
	revert := words[0] == "revert"
	names := !revert && (strings.Contains(body, "fixes: ") || strings.Contains(body, "introduced ")) &&
		len(message.NamedCauses(whole)) > 0
	fixes := slices.ContainsFunc(words, isFixWord)
	harm := slices.ContainsFunc(words, message.IsHarmWord)
	urgent := slices.ContainsFunc(words, isUrgentWord)
	// "Add CSRF tokens" is a feature, but "Escape names to stop XSS" a fix.
	likely := revert || names || fixes || urgent || harm && !isFeatureWord(words[0]) || strings.Contains(body, "cve-")
	if !likely {
		return 0, nil
	}
	kind := message.Kind(subject)
	if slices.ContainsFunc(words, isTrivialWord) && kind == "" && !harm && !names {
		return 0, nil
	}
	if kind == "" {
		kind = kindInBody(body)
	}
	// Without a reason, a revert may as well be a change of mind.
	explained := revert && message.GivesReason(whole)
	add(explained, 3.5, "revert")
	add(revert && !explained, 0.5, "revert without a reason")
	add(names, 3, "names its cause")
	add(urgent, 2, "hotfix")
	add(!revert && (fixes || harm), 1.5, "fix")
	// Without a harm, a word such as "authorization" names only the topic.
	add(message.IsSecurity(kind) && (harm || !isTopic(kind)), 3, "security")
	add(kind != "" && kind != "security", 2, kind)
	if harm {
		score++
	}
	if len(words) > 3 || len(body) > 40 {
		score += 0.5 // there will be something to describe the defect with
	}
	aside := words[0] == "feat" || slices.ContainsFunc(words, isSideWord)
	if !revert && !names && (words[0] == "refactor" || !harm && aside) {
		score /= 3
	}
	return score, reasons
}

// IsFix reports whether a commit's message sounds like the fix of a real defect.
func IsFix(c *git.Commit) bool {
	score, _ := scoreMessage(c.Subject(), c.Message)
	return score > 0
}

// hasChoreScope reports whether a subject such as "fix(docs): ..." is about what
// surrounds the program.
func hasChoreScope(subject string) bool {
	label, _, _ := strings.Cut(strings.ToLower(subject), ":")
	_, scope, _ := strings.Cut(strings.TrimSuffix(label, ")"), "(")
	return slices.Contains([]string{"deps", "deps-dev", "doc", "docs", "ci", "test", "tests", "build"}, scope)
}

// isSideWord accepts the words of a fix that is more likely about types, or adds a
// feature, than about a defect.
func isSideWord(w string) bool {
	switch w {
	case "typing", "typings", "types", "annotation", "annotations", "hint", "hints", "mypy", "support":
		return true
	}
	return false
}

func isTopic(kind string) bool {
	return kind == "security" || kind == "auth" || kind == "authorization"
}

// kindInBody looks only around the first word of harm, which is far cheaper than
// trying every phrase.
func kindInBody(body string) string {
	words := message.Words(body[:min(len(body), 600)])
	i := slices.IndexFunc(words, message.IsHarmWord)
	if i < 0 {
		return ""
	}
	return message.Kind(strings.Join(words[max(i-2, 0):min(i+3, len(words))], " "))
}

func isChore(first, subject string) bool {
	switch first {
	case "merge", "bump", "release", "upgrade", "version", "reapply", "typo":
		return !slices.ContainsFunc(message.Words(subject), func(w string) bool {
			return first == "release" && (isFixWord(w) || message.IsHarmWord(w))
		})
	case "chore", "docs", "doc", "style", "ci", "build", "test", "tests", "fixup", "squash":
		return len(subject) > len(first) && strings.ContainsRune(":(!", rune(subject[len(first)]))
	}
	return strings.HasPrefix(subject, `Revert "Revert`) || strings.Contains(strings.ToLower(subject), "typo")
}

func isFixWord(w string) bool {
	switch w {
	case "fix", "fixes", "fixed", "fixing", "bugfix", "bug", "correct", "corrected", "repair", "prevent", "avoid",
		"guard", "resolve", "resolves", "handle", "sanitize", "sanitise", "escape", "parameterize", "parameterise",
		"plug", "stop", "missing":
		return true
	}
	return false
}

func isUrgentWord(w string) bool {
	return w == "hotfix" || w == "urgent" || w == "outage" || w == "incident" || w == "emergency"
}

func isFeatureWord(w string) bool {
	return w == "add" || w == "feat" || w == "feature" || w == "implement" || w == "introduce" || w == "support" ||
		w == "document" || w == "test"
}

func isTrivialWord(w string) bool {
	switch w {
	case "spelling", "grammar", "wording", "whitespace", "formatting", "indentation", "lint", "linter", "linting",
		"style", "warning", "warnings", "readme", "changelog", "docs", "documentation", "docstring", "bump", "ci",
		"flaky", "conflict", "conflicts":
		return true
	}
	return false
}
