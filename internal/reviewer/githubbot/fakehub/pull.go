package fakehub

import (
	"cmp"
	"fmt"
	"strings"
)

// maxFiles is where GitHub's list of a pull request's files ends.
const maxFiles = 3000

func (x *exchange) pullPage() string { return x.web + webPath + "/pull/1" }

// signed adds the token to a web address. Bots fetch those without a header,
// which works for a public repository.
func (x *exchange) signed(url string) string { return url + "?token=" + x.server.Token }

func (x *exchange) getDiff() reply { return raw("text/plain", []byte(x.server.pr.Diff)) }

// getPatch serves the diff as a mail, unless it is one.
func (x *exchange) getPatch() reply {
	if strings.HasPrefix(x.server.pr.Diff, "From ") {
		return x.getDiff()
	}
	return raw("text/plain", fmt.Appendf(nil,
		"From %s Mon Sep 17 00:00:00 2001\nFrom: %s <%s>\nDate: Wed, 1 Jan 2025 12:00:00 +0000\nSubject: [PATCH] "+
			"%s\n\n---\n%s",
		x.server.pr.HeadSHA, Author, authorEmail, strings.Join(strings.Fields(x.server.pr.Title),
			" "), x.server.pr.Diff))
}

// asDiff answers with the change in the media type that the client asked for,
// if that is not JSON.
func (x *exchange) asDiff() (r reply, asked bool) {
	switch {
	case x.accepts("diff"):
		return x.getDiff(), true
	case x.accepts("patch"):
		return x.getPatch(), true
	}
	return reply{}, false
}

func (x *exchange) getPull() reply {
	if r, asked := x.asDiff(); asked {
		return r
	}
	return ok(x.pullObject())
}

func (x *exchange) listPulls() reply {
	_, head, _ := strings.Cut(x.query("head"), ":")
	var numbers []int
	if x.query("state") != "closed" && cmp.Or(head, HeadBranch) == HeadBranch &&
		cmp.Or(x.query("base"), BaseBranch) == BaseBranch {
		numbers = append(numbers, Number)
	}
	return list(x, numbers, func(int) object { return x.pullObject() })
}

func (x *exchange) editPull() reply {
	d := struct {
		Title string `json:"title"`
		Body  string `json:"body"`
	}{x.server.pr.Title, x.server.pr.Body}
	if f := x.decode(&d); f != nil {
		return x.reject("an edit of the pull request", f)
	}
	x.server.pr.Title, x.server.pr.Body = d.Title, d.Body
	return ok(x.pullObject())
}

func (x *exchange) getRequestedReviewers() reply {
	return ok(object{"users": []object{}, "teams": []object{}})
}

func (x *exchange) getIssue() reply {
	o := x.issueObject()
	o["pull_request"] = object{
		"url": x.api + pullPath, "html_url": x.pullPage(),
		"diff_url": x.signed(x.pullPage() + ".diff"), "patch_url": x.signed(x.pullPage() + ".patch"),
	}
	o["repository_url"] = x.api + repoPath
	return ok(o)
}

// issueObject has the fields that a pull request shares with its issue.
func (x *exchange) issueObject() object {
	return object{
		"id":                 1,
		"node_id":            nodeID("PR", 1),
		"number":             Number,
		"title":              x.server.pr.Title,
		"body":               orNull(x.server.pr.Body),
		"state":              "open",
		"draft":              false,
		"locked":             false,
		"user":               x.userObject(Author),
		"author_association": "MEMBER",
		"labels":             x.labelObjects(),
		"assignee":           nil,
		"assignees":          []object{},
		"milestone":          nil,
		"comments":           len(x.server.issueComments.rows),
		"url":                x.api + issuePath,
		"html_url":           x.pullPage(),
		"comments_url":       x.api + issuePath + "/comments",
		"created_at":         opened,
		"updated_at":         opened,
		"closed_at":          nil,
	}
}

func (x *exchange) pullObject() object {
	o := x.issueObject()
	o["url"], o["issue_url"] = x.api+pullPath, x.api+issuePath
	o["diff_url"], o["patch_url"] = x.signed(x.pullPage()+".diff"), x.signed(x.pullPage()+".patch")
	o["commits_url"], o["review_comments_url"] = x.api+pullPath+"/commits", x.api+pullPath+"/comments"
	o["review_comment_url"] = x.api + string(reviewComments) + "{/number}"
	o["statuses_url"] = x.api + repoPath + "/statuses/" + x.server.pr.HeadSHA
	links := object{}
	for name, field := range map[string]string{
		"self": "url", "html": "html_url", "issue": "issue_url", "comments": "comments_url", "commits": "commits_url",
		"review_comments": "review_comments_url", "review_comment": "review_comment_url", "statuses": "statuses_url",
	} {
		links[name] = object{"href": o[field]}
	}
	o["_links"] = links

	o["base"], o["head"] = x.endObject(BaseBranch, x.server.pr.BaseSHA), x.endObject(HeadBranch, x.server.pr.HeadSHA)
	o["requested_reviewers"], o["requested_teams"] = []object{}, []object{}
	o["merged"], o["merged_at"], o["merge_commit_sha"] = false, nil, x.server.pr.HeadSHA
	o["mergeable"], o["mergeable_state"] = true, "clean"
	o["commits"], o["review_comments"], o["changed_files"] = 1, len(x.server.reviewComments.rows), len(x.server.changes)
	o["additions"], o["deletions"] = countLines(x.server.changes)
	return o
}

func (x *exchange) endObject(branch, sha string) object {
	return object{"label": Owner + ":" + branch, "ref": branch, "sha": sha, "user": x.userObject(Owner),
		"repo": x.repoObject()}
}

func countLines(changes []change) (additions, deletions int) {
	for _, c := range changes {
		additions += c.additions
		deletions += c.deletions
	}
	return additions, deletions
}

func (x *exchange) listFiles() reply {
	return x.withFileObject(func(render func(change) object) reply {
		return list(x, x.server.changes[:min(len(x.server.changes), maxFiles)], render)
	})
}

// withFileObject calls then with the function that renders a changed file.
func (x *exchange) withFileObject(then func(render func(change) object) reply) reply {
	return x.withBothTrees(func(entries []Entry) reply {
		blobs := make(map[string]string, len(entries))
		for _, e := range entries {
			blobs[e.Path] = e.SHA
		}
		return then(func(c change) object { return x.fileObject(c, blobs[c.path]) })
	})
}

func (x *exchange) fileObject(c change, blob string) object {
	commit := x.server.pr.HeadSHA
	if c.status == "removed" {
		commit = x.server.pr.BaseSHA
	}
	o := object{
		"sha":          orNull(blob),
		"filename":     c.path,
		"status":       c.status,
		"additions":    c.additions,
		"deletions":    c.deletions,
		"changes":      c.additions + c.deletions,
		"blob_url":     x.blobPage(commit, c.path),
		"raw_url":      x.downloadURL(commit, c.path),
		"contents_url": x.contentsURL(commit, c.path),
	}
	if len(c.rows) > 0 {
		o["patch"] = joinRows(c.rows)
	}
	if c.status == "renamed" || c.status == "copied" {
		o["previous_filename"] = c.oldPath
	}
	return o
}
