package reply

import "testing"

func TestRead(t *testing.T) {
	for want, replies := range map[Stance][]string{
		Agrees: {
			"Done", "fixed.", "Good catch, thanks!", "Thanks, fixed in 3f9c2ab", "👍", "✅ **Fixed** in `3f9c2ab`.",
			"@helper[bot] You’re right — the handle is now closed.", "Yes, good point. Will fix in a follow-up.",
			"> This is not a bug?\n\nAddressed in https://example.com/o/r/pull/1/commits/3f9c2ab00",
			"Fixed in [3f9c2ab](https://example.com/c) by binding the name.", "Agreed, changed it.",
			"Fixed by using `user?.name`.", "Actually you are right, fixed.", "Yes, that is a bug. Updated.",
			"Oops, my mistake. Corrected.",
		},
		Rejects: {
			"False positive.", "No, this is intentional: the cache is per request.", "Not a bug", "👎",
			"That's not correct, the caller validates it.", "I disagree.", "Won't fix, works as intended.",
			"This is a false positive because `find` never returns nil.", "~~Done~~ not an issue here",
			"I don't think this is right.", "That can't happen, x is validated above.", "We do this on purpose.",
			"Already handled by the caller.", "Thanks, but I do not think it's a bug.",
		},
		Declines: {"Won't fix", "wontfix", "Out of scope for this PR.", "Not needed, it is a script.", "No, it's fine",
			"Thanks, but this is not needed."},
		Neutral: {"Thanks!", "@carol", "> Fixed"},
		Unclear: {
			"Good catch, but won't fix.", "Good catch. Won't fix.", "Fair point, this is intentional.",
			"This is not a false positive.", "Is this a false positive?", "Fixed?", "No.", "Yes",
			"I don't agree", "Fixed the test, not this.", "Done, then reverted.", "Addressed in the caller.", "🤔",
			"Not an issue, fixed anyway.", "False positive. Fixed the other one.", "Stimmt, danke.",
			"Fixed size is fine.", "Not fixed yet.", "Yes, this is wrong.",
			"Agreed in general. Here the list is tiny.", "```go\nreturn nil\n```", "Good point, not in this PR.",
			"Thanks, but...", "I don't think this is wrong.", "I don't think this is intentional.",
			"Already handled in 3f9c2ab.", "Done. Actually, no.", "Actually, is it fixed?",
		},
	} {
		for _, text := range replies {
			if got, _ := Read(text, Setting{}); got != want {
				t.Errorf("%q is read as %s, want %s", text, got, want)
			}
		}
	}
}

func TestNoObjectsWhereNothingWasAsked(t *testing.T) {
	for _, tt := range []struct {
		comment, reply string
		want           Stance
	}{
		{"This may overflow.", "Nope", Declines},
		{"Use `a?.b` here.", "No, the caller sets it.", Declines},
		{"Is this meant to overflow?", "No, I forgot the cap.", Unclear},
		{"This may overflow.", "No, you're right.", Unclear},
		{"This may overflow.", "Nah, fixing it now.", Unclear},
		{"This may overflow.", "No, but I added a cap.", Unclear},
		{"This may overflow.", "No idea.", Unclear},
	} {
		if got, _ := Read(tt.reply, Setting{Follows: tt.comment}); got != tt.want {
			t.Errorf("%q after %q is read as %s, want %s", tt.reply, tt.comment, got, tt.want)
		}
	}
}

func TestOwnWords(t *testing.T) {
	if got := OwnWords("> This is wrong\nGood catch"); got != "\nGood catch" {
		t.Errorf("got %q", got)
	}
}
