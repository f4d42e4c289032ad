package fakehub

import (
	"cmp"
	"fmt"
)

func (x *exchange) pullPage(p *pull) string {
	return fmt.Sprintf("%s%s/pull/%d", x.web, webPath, p.number)
}
func (x *exchange) pullURL(p *pull) string {
	return fmt.Sprintf("%s%s/pulls/%d", x.api, repoPath, p.number)
}
func (x *exchange) issueURL(p *pull) string {
	return fmt.Sprintf("%s%s/issues/%d", x.api, repoPath, p.number)
}

// signed adds the token to a web address. Bots fetch those without a header,
// which works for a public repository.
func (x *exchange) signed(url string) string { return url + "?token=" + x.server.Token }

func (x *exchange) getIssue() reply {
	p := x.pull
	o := x.issueObject(p)
	o["pull_request"] = object{
		"url": x.pullURL(p), "html_url": x.pullPage(p),
		"diff_url": x.signed(x.pullPage(p) + ".diff"), "patch_url": x.signed(x.pullPage(p) + ".patch"),
	}
	o["comments"] = len(issueComments.of(x.server, p))
	o["repository_url"] = x.api + repoPath
	o["events_url"], o["labels_url"] = x.issueURL(p)+"/events", x.issueURL(p)+"/labels{/name}"
	return ok(o)
}

// issueObject has the fields that a pull request shares with its issue.
func (x *exchange) issueObject(p *pull) object {
	return object{
		"id":                 p.number,
		"node_id":            nodeID("PR", p.number),
		"number":             p.number,
		"title":              p.title,
		"body":               orNull(p.body),
		"state":              p.state(),
		"draft":              p.draft,
		"locked":             false,
		"user":               x.userObject(p.author),
		"author_association": association(p.author),
		"labels":             renderAll(p.labels, x.labelObject),
		"assignee":           nil,
		"assignees":          []object{},
		"milestone":          nil,
		"url":                x.issueURL(p),
		"html_url":           x.pullPage(p),
		"comments_url":       x.issueURL(p) + "/comments",
		"created_at":         timestamp(p.created),
		"updated_at":         timestamp(p.updated),
		"closed_at":          timestampOrNull(p.closed),
	}
}

// simplePullObject is a pull request in a list, where it lacks "merged" and all counts.
func (x *exchange) simplePullObject(p *pull) object {
	o := x.issueObject(p)
	o["url"], o["issue_url"] = x.pullURL(p), x.issueURL(p)
	o["diff_url"], o["patch_url"] = x.signed(x.pullPage(p)+".diff"), x.signed(x.pullPage(p)+".patch")
	o["commits_url"], o["review_comments_url"] = x.pullURL(p)+"/commits", x.pullURL(p)+"/comments"
	o["review_comment_url"] = x.api + string(reviewComments) + "{/number}"
	o["statuses_url"] = x.api + repoPath + "/statuses/" + p.head
	links := object{}
	for name, field := range map[string]string{
		"self": "url", "html": "html_url", "issue": "issue_url", "comments": "comments_url", "commits": "commits_url",
		"review_comments": "review_comments_url", "review_comment": "review_comment_url", "statuses": "statuses_url",
	} {
		links[name] = object{"href": o[field]}
	}
	o["_links"] = links

	o["base"], o["head"] = x.endObject(p.baseBranch, p.base), x.endObject(p.headBranch, p.head)
	o["requested_reviewers"], o["requested_teams"] = renderAll(p.requested, x.userObject), []object{}
	// One that is not merged has a merge_commit_sha too, from GitHub's trial merge.
	o["merged_at"], o["merge_commit_sha"], o["auto_merge"] = nil, cmp.Or(p.mergeCommit, p.head), nil
	if p.mergeCommit != "" {
		o["merged_at"] = timestamp(p.closed)
	}
	return o
}

func (x *exchange) pullObject(p *pull) object {
	o := x.simplePullObject(p)
	o["merged"], o["merged_by"] = p.mergeCommit != "", nil
	if p.mergeCommit != "" {
		o["merged_by"] = x.userObject(p.mergedBy)
	}
	o["mergeable"], o["mergeable_state"], o["maintainer_can_modify"] = true, "clean", false
	o["comments"], o["review_comments"] = len(issueComments.of(x.server, p)), len(reviewComments.of(x.server, p))
	o["commits"], o["changed_files"] = len(p.commits), len(p.changes)
	o["additions"], o["deletions"] = countLines(p.changes)
	return o
}

func (x *exchange) endObject(branch, sha string) object {
	return object{
		"label": Owner + ":" + branch, "ref": branch, "sha": sha, "user": x.userObject(Owner), "repo": x.repoObject(),
	}
}
