package fakehub

import (
	"cmp"
	"slices"
	"strings"
)

// resolve returns the commit that a branch, a ref or a hash names, or "". As on
// GitHub, no name means the default branch, which lacks the change.
func (s *Server) resolve(ref string) string {
	return s.history.Resolve(cmp.Or(strings.TrimPrefix(ref, Owner+":"), BaseBranch))
}

// parent returns the first parent of a commit, or the commit if it has none.
func (s *Server) parent(sha string) string {
	if parents := s.history.Commit(sha).Parents; len(parents) > 0 {
		return parents[0]
	}
	return sha
}

// withCommit calls then with the commit that the path's {ref} names.
func (x *exchange) withCommit(then func(sha string) reply) reply {
	sha := x.server.resolve(x.req.PathValue("ref"))
	if sha == "" {
		return notFound()
	}
	return then(sha)
}

func (x *exchange) listBranches() reply { return list(x, x.server.history.Branches(), x.branchObject) }

func (x *exchange) getBranch() reply {
	return x.withCommit(func(string) reply { return ok(x.branchObject(x.req.PathValue("ref"))) })
}

func (x *exchange) branchObject(name string) object {
	url := x.api + repoPath + "/branches/" + escapePath(name)
	return object{
		"name": name, "commit": x.commitObject(x.server.resolve(name)),
		"protected": false, "protection": object{"enabled": false}, "protection_url": url + "/protection",
		"_links": object{"self": url, "html": x.web + webPath + "/tree/" + escapePath(name)},
	}
}

func (x *exchange) getRef() reply {
	if !strings.Contains(strings.Trim(x.req.PathValue("ref"), "/"), "/") {
		return x.unserved() // a list of refs
	}
	return x.withCommit(func(sha string) reply {
		ref := "refs/" + x.req.PathValue("ref")
		return ok(object{
			"ref": ref, "node_id": "REF_" + sha, "url": x.api + repoPath + "/git/" + ref,
			"object": object{"type": "commit", "sha": sha, "url": x.api + repoPath + "/git/commits/" + sha},
		})
	})
}

func (x *exchange) listCommits() reply {
	sha := x.server.resolve(x.query("sha"))
	if sha == "" {
		return notFound()
	}
	commits := x.server.history.Log("", sha)
	slices.Reverse(commits)
	return list(x, commits, x.commitObject)
}

func (x *exchange) listPullCommits() reply { return list(x, x.pull.commits, x.commitObject) }

func (x *exchange) getGitCommit() reply {
	return x.withCommit(func(sha string) reply { return ok(x.gitCommitObject(sha)) })
}

func (x *exchange) getCommit() reply {
	return x.withCommit(func(sha string) reply {
		parent := x.server.parent(sha)
		o := x.commitObject(sha)
		additions, deletions := countLines(changesOf(x.server.history.Diff(parent, sha)))
		o["stats"] = object{"additions": additions, "deletions": deletions, "total": additions + deletions}
		return x.withChanges(o, parent, sha)
	})
}

func (x *exchange) compare() reply {
	h := x.server.history
	from, to, found := strings.Cut(x.req.PathValue("range"), "...")
	base, head := x.server.resolve(from), x.server.resolve(to)
	if !found || base == "" || head == "" {
		return notFound()
	}
	common := h.MergeBase(base, head)
	if common == "" {
		return notFound()
	}
	ahead, behind := h.Log(base, head), h.Log(head, base)
	status := "diverged"
	switch {
	case base == head:
		status = "identical"
	case len(ahead) == 0:
		status = "behind"
	case len(behind) == 0:
		status = "ahead"
	}
	span := "/compare/" + base + "..." + head
	page := x.web + webPath + span
	o := object{
		"url": x.api + repoPath + span, "html_url": page, "permalink_url": page,
		"diff_url": x.signed(page + ".diff"), "patch_url": x.signed(page + ".patch"),
		"status": status, "ahead_by": len(ahead), "behind_by": len(behind),
		"total_commits": len(ahead), "commits": renderAll(ahead, x.commitObject),
		"base_commit": x.commitObject(base), "merge_base_commit": x.commitObject(common),
	}
	return x.withChanges(o, common, head)
}

// downloadComparison serves the diff_url and the patch_url of a comparison.
func (x *exchange) downloadComparison() reply {
	for _, media := range []string{"diff", "patch"} {
		if span, ok := strings.CutSuffix(x.req.PathValue("range"), "."+media); ok {
			x.req.SetPathValue("range", span)
			x.req.Header.Set("Accept", "application/vnd.github."+media)
			return x.compare()
		}
	}
	return x.unserved()
}

// withChanges answers with a commit or a comparison and the files that it changes,
// or with its diff if the client asked for that.
func (x *exchange) withChanges(o object, from, to string) reply {
	diff := x.server.history.Diff(from, to)
	switch {
	case x.accepts("diff"):
		return raw("text/plain", []byte(diff))
	case x.accepts("patch"):
		subject, _, _ := strings.Cut(x.server.history.Commit(to).Message, "\n")
		return mail(to, subject, diff)
	}
	return x.withFileObject(from, to, func(render func(change) object) reply {
		const most = 300 // GitHub's limit for these replies
		changes := changesOf(diff)
		o["files"] = renderAll(changes[:min(len(changes), most)], render)
		return ok(o)
	})
}

func (x *exchange) commitObject(sha string) object {
	commit := x.gitCommitObject(sha)
	commit["comment_count"] = 0
	author := x.userObject(x.server.history.Commit(sha).Author)
	return object{
		"sha": sha, "node_id": commit["node_id"], "commit": commit, "parents": commit["parents"],
		"author": author, "committer": author,
		"url": x.api + repoPath + "/commits/" + sha, "html_url": commit["html_url"],
		"comments_url": x.api + repoPath + "/commits/" + sha + "/comments",
	}
}

// gitCommitObject gives the root tree its commit's hash, which getTree takes.
func (x *exchange) gitCommitObject(sha string) object {
	c := x.server.history.Commit(sha)
	person := object{"name": c.Author, "email": emailOf(c.Author), "date": timestamp(c.Time)}
	parents := renderAll(c.Parents, func(sha string) object {
		return object{"sha": sha, "url": x.api + repoPath + "/commits/" + sha, "html_url": x.commitPage(sha)}
	})
	return object{
		"sha": sha, "node_id": "C_" + sha, "message": c.Message, "parents": parents,
		"author": person, "committer": person,
		"tree": object{"sha": sha, "url": x.api + repoPath + "/git/trees/" + sha},
		"url":  x.api + repoPath + "/git/commits/" + sha, "html_url": x.commitPage(sha),
		"verification": object{
			"verified": false, "reason": "unsigned", "payload": nil, "signature": nil, "verified_at": nil,
		},
	}
}

func (x *exchange) commitPage(sha string) string { return x.web + webPath + "/commit/" + sha }
