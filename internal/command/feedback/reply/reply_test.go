package reply

import "testing"

func TestRead(t *testing.T) {
	for want, replies := range map[Stance][]string{
		Agrees: {
			"Done", "fixed.", "Good catch, thanks!", "Thanks, fixed in 3f9c2ab", "👍", "✅ **Fixed** in `3f9c2ab`.",
			"@helper[bot] You’re right — the handle is now closed.", "Yes, good point. Will fix in a follow-up.",
			"> This is not a bug?\n\nAddressed in https://example.com/o/r/pull/1/commits/3f9c2ab00",
			"Fixed in [3f9c2ab](https://example.com/c) by binding the name.", "Agreed, changed it.",
			"Fixed by using `user?.name`.",
		},
		Rejects: {
			"False positive.", "No, this is intentional: the cache is per request.", "Not a bug", "👎",
			"That's not correct, the caller validates it.", "I disagree.", "Won't fix, works as intended.",
			"This is a false positive because `find` never returns nil.", "~~Done~~ not an issue here",
		},
		Declines: {"Won't fix", "wontfix", "Out of scope for this PR.", "Not needed, it is a script.", "No, it's fine"},
		Neutral:  {"Thanks!", "@carol", "> Fixed"},
		Unclear: {
			"Good catch, but won't fix.", "Good catch. Won't fix.", "Fair point, this is intentional.",
			"This is not a false positive.", "Is this a false positive?", "Fixed?", "No.", "Yes",
			"I don't agree", "Fixed the test, not this.", "Done, then reverted.", "Addressed in the caller.", "🤔",
			"Not an issue, fixed anyway.", "False positive. Fixed the other one.", "Stimmt, danke.",
			"Fixed size is fine.", "Not fixed yet.", "Yes, this is wrong.",
			"Agreed in general. Here the list is tiny.", "```go\nreturn nil\n```", "Good point, not in this PR.",
		},
	} {
		for _, text := range replies {
			if got := Read(text); got != want {
				t.Errorf("%q is read as %s, want %s", text, got, want)
			}
		}
	}
}
