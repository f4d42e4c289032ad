package fakehub

import (
	"strings"
	"testing"
)

func TestPlaces(t *testing.T) {
	lines := func(startSide string, start int, side string, line int) Place {
		return Place{"src/db.py", "line", start, startSide, line, side}
	}
	for _, tt := range []struct {
		fields string
		want   Place
		reason string
	}{
		{`"line":2`, lines("", 0, right, 2), ""},
		{`"line":4,"side":"RIGHT","start_line":null`, lines("", 0, right, 4), ""},
		{`"line":20,"side":"LEFT"`, lines("", 0, left, 20), ""},
		{`"start_line":1,"line":3`, lines(right, 1, right, 3), ""},
		{`"start_line":2,"start_side":"LEFT","line":2`, lines(left, 2, right, 2), ""},
		{`"position":2`, lines("", 0, left, 2), ""},
		{`"position":4`, lines("", 0, right, 3), ""},
		{`"position":9`, lines("", 0, right, 21), ""},
		{`"subject_type":"file"`, Place{Path: "src/db.py", SubjectType: "file"}, ""},
		{`"line":5`, Place{}, "its line is not part of the diff"},
		{`"line":20`, Place{}, "its line is not part of the diff"},
		{`"line":2,"side":"right"`, Place{}, "its side is not valid"},
		{`"line":"2"`, Place{}, "its line has the wrong JSON type"},
		{`"start_line":2,"line":21`, Place{}, "its lines are not within one hunk of the diff"},
		{`"start_line":3,"line":2`, Place{}, "its start_line comes after its line"},
		{`"start_line":2,"line":2`, Place{}, "its start_line equals its line; leave it out"},
		{`"position":0`, Place{}, "its position is not part of the diff"},
		{`"position":10`, Place{}, "its position is not part of the diff"},
		{`"side":"RIGHT"`, Place{}, "it has no line"},
		{`"line":2,"path":"b/src/db.py"`, Place{}, "its file is not part of the diff"},
		{`"line":1,"path":"new.go"`, Place{}, "its line is not part of the diff"},
		{`"line":2,"commit_id":""`, Place{}, "it has no commit_id"},
		{`"line":2,"commit_id":"` + baseSHA + `"`, Place{}, "its commit_id is not the head of the pull request"},
		{`"line":2,"body":" "`, Place{}, "it has no body"},
		{`"line":2,"body":"` + strings.Repeat("é", maxBody+1) + `"`, Place{}, "its body has over 65,536 characters"},
	} {
		t.Run(tt.fields[:min(len(tt.fields), 40)], func(t *testing.T) {
			c := start(t, sample())
			body := `{"body":"Unsafe","commit_id":"HEAD_SHA","path":"src/db.py",` + tt.fields + `}`
			if tt.reason == "" {
				c.must(201, "POST pulls/1/comments", body)
				equal(t, "posted", c.Posted().ReviewComments, []Comment{{ID: 101, Place: tt.want, Body: "Unsafe"}})
				return
			}
			equal(t, "message", c.must(422, "POST pulls/1/comments", body).at("message"), "Validation Failed")
			equal(t, "posted", c.Posted().ReviewComments, []Comment{})
			equal(t, "activity", c.Activity(), Activity{
				Requests: 1, Rejected: 1,
				Notes: []string{"a comment was rejected with 422, as on GitHub: " + tt.reason},
			})
		})
	}
}

func TestEditsAndDeletions(t *testing.T) {
	c := start(t, sample())
	placeholder := c.must(201, "POST issues/1/comments", `{"body":"Working"}`).at("url")
	summary := c.must(201, "POST issues/1/comments", `{"body":"Draft"}`).at("url")
	inline := c.must(201, "POST pulls/1/comments",
		`{"body":"Draft","commit_id":"HEAD_SHA","path":"src/db.py","line":2}`)
	equal(t, "diff_hunk", inline.at("diff_hunk"), "@@ -1,3 +1,4 @@ def find():\n one\n-two\n+TWO")
	c.must(201, "POST pulls/1/comments/103/replies", `{"body":"Reply"}`)
	c.must(201, "POST pulls/1/comments", `{"body":"Again","in_reply_to":104}`)
	c.must(200, "PATCH "+summary, `{"body":"Summary"}`)
	c.must(200, "PATCH "+inline.at("url"), `{"body":"Unsafe"}`)
	c.must(204, "DELETE "+placeholder, "")
	c.must(404, "DELETE "+placeholder, "")
	c.must(204, "DELETE pulls/comments/104", "")
	c.must(404, "PATCH pulls/comments/102", `{"body":"An id of another kind"}`)
	c.must(400, "POST issues/1/comments", `body=x`)

	p, place := c.Posted(), Place{Path: "src/db.py", SubjectType: "line", Line: 2, Side: right}
	equal(t, "issue comments", p.IssueComments, []Comment{{ID: 102, Body: "Summary"}})
	equal(t, "review comments", p.ReviewComments, []Comment{{103, 0, place, "Unsafe"}, {105, 103, place, "Again"}})
	equal(t, "listed", c.do("GET issues/1/comments", "").at("0.user.login"), Bot)
}

const goodComment = `{"path":"src/db.py","line":2,"body":"Unsafe"}`

func TestOneBadCommentLosesTheReview(t *testing.T) {
	c := start(t, sample())
	r := c.must(422, "POST pulls/1/reviews",
		`{"event":"COMMENT","body":"Two","comments":[`+goodComment+`,{"path":"src/db.py","line":9,"body":"Far"}]}`)
	equal(t, "error", r.at("message")+": "+r.at("errors.0"), "Unprocessable Entity: Line could not be resolved")
	c.must(422, "POST pulls/1/reviews", `{"event":"COMMENT"}`)
	c.must(422, "POST pulls/1/reviews", `{"event":"comment","body":"x"}`)
	p := c.Posted()
	equal(t, "posted", len(p.Reviews)+len(p.ReviewComments), 0)
	equal(t, "note", c.Activity().Notes[0],
		"a review with all its comments was rejected with 422, as on GitHub: for one comment, its line is not part "+
			"of the diff")
}

func TestWritesThatGitHubRefuses(t *testing.T) {
	review := func(fields string) string {
		return `{"event":"COMMENT","comments":[{"path":"src/db.py","line":2,"body":"Unsafe",` + fields + `}]}`
	}
	check := func(fields string) string { return `{"name":"a","head_sha":"HEAD_SHA",` + fields + `}` }
	for _, tt := range []struct{ path, body, reason string }{
		{"pulls/1/reviews", review(`"start_line":2`), "its start_line equals its line"},
		{"pulls/1/reviews", review(`"severity":"high"`), `has the key "severity"`},
		{"pulls/1/reviews", review(`"subject_type":"line"`), `has the key "subject_type"`},
		{"pulls/1/reviews", `{"event":"APPROVE"}`, "may not approve; if yours may, set " + MayApprove},
		{"check-runs", check(`"output":{"summary":"a"}`), "it has no output.title"},
		{"check-runs", check(`"output":{"title":"a"}`), "it has no output.summary"},
		{"check-runs", check(`"conclusion":"warning"`), "its conclusion is not valid"},
		{"check-runs", check(`"status":"completed"`), "it has no conclusion"},
	} {
		c := start(t, sample())
		before := c.Posted()
		c.must(422, "POST "+tt.path, tt.body)
		equal(t, tt.body, c.Posted(), before)
		if notes := strings.Join(c.Activity().Notes, "\n"); !strings.Contains(notes, tt.reason) {
			t.Errorf("%s: the notes are %q, want %q", tt.body, notes, tt.reason)
		}
	}
	start(t, PullRequest{ActionsMayApprove: true}).must(200, "POST pulls/1/reviews", `{"event":"APPROVE"}`)
}

func TestCommentOnAWholeFileComesWithLineOne(t *testing.T) {
	r := start(t, sample()).must(201, "POST pulls/1/comments",
		`{"body":"Unsafe","commit_id":"HEAD_SHA","path":"src/db.py","subject_type":"file"}`)
	equal(t, "place", r.at("subject_type")+" "+r.at("line"), "file 1")
}

func TestPendingReview(t *testing.T) {
	c := start(t, sample())
	create := `{"body":"Draft","comments":[` + goodComment + `]}`
	c.must(200, "DELETE pulls/1/reviews/"+c.must(200, "POST pulls/1/reviews", create).at("id"), "")
	review := "pulls/1/reviews/" + c.must(200, "POST pulls/1/reviews", create).at("id")
	c.must(422, "POST pulls/1/reviews", create)
	equal(t, "its comments", c.do("GET "+review+"/comments", "").at("#"), "1")
	equal(t, "public comments", c.do("GET pulls/1/comments", "").at("#"), "0")
	equal(t, "posted", len(c.Posted().Reviews)+len(c.Posted().ReviewComments), 0)
	if notes := strings.Join(c.Activity().Notes, "\n"); !strings.Contains(notes, "left pending") {
		t.Errorf("the notes do not tell of the pending review: %s", notes)
	}

	equal(t, "body", c.must(200, "POST "+review+"/events", `{"event":"REQUEST_CHANGES"}`).at("body"), "Draft")
	c.must(422, "POST "+review+"/events", `{"event":"APPROVE"}`)
	c.must(422, "DELETE "+review, "")
	c.must(200, "PUT "+review, `{"body":"Final"}`)
	equal(t, "reviews", c.Posted().Reviews, []Review{{103, "CHANGES_REQUESTED", "Final"}})
	equal(t, "comments", len(c.Posted().ReviewComments), 1)
	equal(t, "state", c.must(200, "PUT "+review+"/dismissals", `{"message":"Old"}`).at("state"), "DISMISSED")
}

func TestCommitComments(t *testing.T) {
	c := start(t, sample())
	for _, body := range []string{`{"body":"All"}`, `{"body":"In","path":"src/db.py","position":3}`,
		`{"body":"Out","path":"src/db.py","line":9}`} {
		c.must(201, "POST commits/"+headSHA+"/comments", body)
	}
	equal(t, "general", c.Posted().IssueComments, []Comment{{ID: 101, Body: "All"}})
	equal(t, "placed", c.Posted().ReviewComments, []Comment{
		{102, 0, Place{Path: "src/db.py", SubjectType: "line", Line: 2, Side: right}, "In"},
		{103, 0, Place{Path: "src/db.py", Line: 9}, "Out"},
	})
}

func TestCheckRuns(t *testing.T) {
	c := start(t, sample())
	const one = `{"path":"src/db.py","start_line":9,"end_line":10,"annotation_level":"warning","message":"Unsafe"}`
	output := func(annotations string) string {
		return `{"conclusion":"failure","output":{"title":"Review","summary":"One problem","annotations":[` +
			annotations + `]}}`
	}
	run := c.must(201, "POST check-runs", `{"name":"review","head_sha":"HEAD_SHA"}`).at("url")
	c.must(200, "PATCH "+run, output(one))
	equal(t, "count", c.must(200, "PATCH "+run, output(one)).at("output.annotations_count"), "2")
	c.must(422, "PATCH "+run, output(strings.Repeat(one+",", maxAnnotations)+one))
	c.must(422, "PATCH "+run, output(strings.Replace(one, "warning", "error", 1)))
	c.must(422, "POST check-runs", `{"name":"review"}`)
	c.must(201, "POST check-runs",
		`{"name":"a","head_sha":"HEAD_SHA","conclusion":"success","output":{"title":"A","summary":"Checked 4 files"}}`)
	c.must(201, "POST check-runs",
		`{"name":"b","head_sha":"HEAD_SHA","conclusion":"failure","output":{"title":"B","summary":"Bad","text":"Why"}}`)

	a := Annotation{Path: "src/db.py", StartLine: 9, EndLine: 10, Level: "warning", Message: "Unsafe"}
	equal(t, "annotations", c.Posted().Annotations, []Annotation{a, a})
	equal(t, "reports", c.Posted().IssueComments, []Comment{{ID: 103, Body: "Bad\n\nWhy"}})
	equal(t, "by name", c.do("GET commits/pr/check-runs?check_name=b", "").at("check_runs.0.status"), "completed")
}

func TestWritesThatAreNoFindings(t *testing.T) {
	c := start(t, sample())
	before := c.Posted()
	for _, step := range []struct {
		status                     int
		request, body, field, want string
	}{
		{200, "POST issues/1/labels", `["a"]`, "0.name", "a"},
		{200, "POST issues/1/labels", `{"labels":[{"name":"b/c"},"a"]}`, "#", "2"},
		{200, "DELETE issues/1/labels/b%2Fc", "", "#", "1"},
		{200, "PUT issues/1/labels", `{"labels":["z"]}`, "0.name", "z"},
		{200, "PATCH pulls/1", `{"body":"Described"}`, "title", "Look up users"},
		{200, "GET issues/1", "", "body", "Described"},
		{201, "POST issues/1/reactions", `{"content":"eyes"}`, "id", "101"},
		{200, "POST issues/1/reactions", `{"content":"eyes"}`, "id", "101"},
		{204, "DELETE issues/1/reactions/101", "", "id", "no id"},
		{201, "POST statuses/" + headSHA, `{"state":"failure"}`, "context", "default"},
		{200, "GET commits/pr/status", "", "state", "failure"},
		{201, "POST statuses/" + headSHA, `{"state":"success"}`, "state", "success"},
		{200, "GET commits/pr/status", "", "state", "success"},
	} {
		equal(t, step.request, c.must(step.status, step.request, step.body).at(step.field), step.want)
	}
	equal(t, "posted", c.Posted(), before)
}
