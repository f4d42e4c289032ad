package fakehub

import "strings"

// Posted is what the author of the pull request would see, after edits and
// deletions. Its parts are GitHub's REST objects, less the fields that differ
// between equal reviews, such as times and addresses. No slice is nil.
type Posted struct {
	// Reviews are the submitted ones.
	Reviews []Review `json:"reviews"`
	// ReviewComments are on a file or its lines, commit comments included.
	ReviewComments []Comment `json:"review_comments"`
	// IssueComments are on the pull request as a whole. They include commit
	// comments without a path, and the report of a check run that did not
	// succeed and has no annotations to say why.
	IssueComments []Comment    `json:"issue_comments"`
	Annotations   []Annotation `json:"annotations"`
}

// A Review is a verdict with a text. Its comments are listed apart.
type Review struct {
	ID int `json:"id"`
	// State is COMMENTED, APPROVED, CHANGES_REQUESTED or DISMISSED.
	State string `json:"state"`
	Body  string `json:"body"`
}

// A Comment is a comment of any kind.
type Comment struct {
	ID        int `json:"id"`
	InReplyTo int `json:"in_reply_to_id,omitempty"`
	Place
	Body string `json:"body"`
}

// A Place is what a comment is attached to.
type Place struct {
	Path string `json:"path,omitempty"`
	// SubjectType is "line" or "file".
	SubjectType string `json:"subject_type,omitempty"`
	// Line is the last line, and StartLine the first if there are several. They
	// count in the new file on the side RIGHT, and in the old on the LEFT.
	StartLine int    `json:"start_line,omitempty"`
	StartSide string `json:"start_side,omitempty"`
	Line      int    `json:"line,omitempty"`
	Side      string `json:"side,omitempty"`
}

// An Annotation is a check run's remark on some lines.
type Annotation struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	// Level is "notice", "warning" or "failure".
	Level   string `json:"annotation_level"`
	Title   string `json:"title,omitempty"`
	Message string `json:"message"`
}

// Posted returns what is visible now.
func (s *Server) Posted() Posted {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := Posted{Reviews: []Review{}, ReviewComments: []Comment{}, IssueComments: []Comment{},
		Annotations: []Annotation{}}
	for _, r := range s.reviews.where(func(r *review) bool { return r.State != pending }) {
		p.Reviews = append(p.Reviews, r.Review)
	}
	for _, comments := range []*table[comment]{&s.issueComments, &s.reviewComments, &s.commitComments} {
		for _, c := range comments.where((*comment).visible) {
			if c.current.place.Path == "" {
				p.IssueComments = append(p.IssueComments, c.posted())
			} else {
				p.ReviewComments = append(p.ReviewComments, c.posted())
			}
		}
	}
	for _, c := range s.checks.all() {
		p.Annotations = append(p.Annotations, c.annotations...)
		report := strings.TrimSpace(c.summary + "\n\n" + c.text)
		if len(c.annotations) == 0 && report != "" && c.objects() {
			p.IssueComments = append(p.IssueComments, Comment{ID: c.id, Body: report})
		}
	}
	return p
}
