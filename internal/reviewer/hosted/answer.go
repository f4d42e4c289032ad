package hosted

import (
	"encoding/json"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/format/comment"
)

// answer writes a finished review as the format "github" reads it. It leaves out what
// differs between equal reviews, and the notices that the review has overtaken.
func (a activity) answer() string {
	gathered := struct {
		Reviews     []post       `json:"reviews"`
		Inline      []post       `json:"review_comments"`
		Comments    []post       `json:"issue_comments"`
		Annotations []annotation `json:"annotations"`
	}{withoutNotices(a.reviews), []post{}, withoutNotices(a.comments), []annotation{}}
	for _, c := range a.inline {
		gathered.Inline = append(gathered.Inline, c.anonymous())
	}
	for _, c := range a.checks {
		gathered.Annotations = append(gathered.Annotations, c.annotations...)
		if len(c.annotations) == 0 && c.hasFindings() {
			gathered.Comments = append(gathered.Comments, post{Body: c.report})
		}
	}
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(gathered) // strings and numbers always encode
	return b.String()
}

func withoutNotices(posts []post) []post {
	kept := []post{}
	for _, p := range posts {
		if sign, _ := comment.SignOf(p.Body); sign != comment.Working && sign != comment.Declined {
			kept = append(kept, p.anonymous())
		}
	}
	return kept
}

func (p post) anonymous() post {
	p.ID, p.User, p.Updated = 0, github.User{}, ""
	return p
}
