package fakehub

import "strings"

const authorEmail = Author + "@example.com"

// resolve returns the commit that a branch, a ref or a hash names, or "". As on
// GitHub, no name means the default branch, which lacks the change.
func (s *Server) resolve(ref string) string {
	ref = strings.TrimPrefix(ref, Owner+":")
	ref = strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "heads/")
	abbreviates := func(sha string) bool { return len(ref) >= 7 && strings.HasPrefix(sha, ref) }
	switch {
	case ref == "" || ref == "HEAD" || ref == BaseBranch || abbreviates(s.pr.BaseSHA):
		return s.pr.BaseSHA
	case ref == HeadBranch || ref == "pull/1/head" || ref == "pull/1/merge" || abbreviates(s.pr.HeadSHA):
		return s.pr.HeadSHA
	}
	for _, parent := range []string{"^", "^1", "~", "~1"} {
		if child, ok := strings.CutSuffix(ref, parent); ok && !strings.ContainsAny(child, "^~") &&
			s.resolve(child) == s.pr.HeadSHA {
			return s.pr.BaseSHA
		}
	}
	return ""
}

// withCommit calls then with the commit that the path's {ref} names.
func (x *exchange) withCommit(then func(sha string) reply) reply {
	sha := x.server.resolve(x.req.PathValue("ref"))
	if sha == "" {
		return notFound()
	}
	return then(sha)
}

func (x *exchange) listBranches() reply {
	return list(x, []string{BaseBranch, HeadBranch}, x.branchObject)
}

func (x *exchange) getBranch() reply {
	return x.withCommit(func(string) reply { return ok(x.branchObject(x.req.PathValue("ref"))) })
}

func (x *exchange) branchObject(name string) object {
	return object{"name": name, "commit": x.commitObject(x.server.resolve(name)), "protected": false}
}

func (x *exchange) getRef() reply {
	if !strings.Contains(strings.Trim(x.req.PathValue("ref"), "/"), "/") {
		return x.unserved() // a list of refs
	}
	return x.withCommit(func(sha string) reply {
		ref := "refs/" + x.req.PathValue("ref")
		return ok(object{
			"ref": ref, "url": x.api + repoPath + "/git/" + ref,
			"object": object{"type": "commit", "sha": sha, "url": x.api + repoPath + "/git/commits/" + sha},
		})
	})
}

func (x *exchange) listCommits() reply {
	switch x.server.resolve(x.query("sha")) {
	case x.server.pr.HeadSHA:
		return list(x, []string{x.server.pr.HeadSHA, x.server.pr.BaseSHA}, x.commitObject)
	case x.server.pr.BaseSHA:
		return list(x, []string{x.server.pr.BaseSHA}, x.commitObject)
	}
	return notFound()
}

func (x *exchange) listPullCommits() reply {
	return list(x, []string{x.server.pr.HeadSHA}, x.commitObject)
}

func (x *exchange) getGitCommit() reply {
	return x.withCommit(func(sha string) reply { return ok(x.gitCommitObject(sha)) })
}

func (x *exchange) getCommit() reply {
	return x.withCommit(func(sha string) reply {
		o := x.commitObject(sha)
		if sha != x.server.pr.HeadSHA {
			return x.withChanges(o, false)
		}
		additions, deletions := countLines(x.server.changes)
		o["stats"] = object{"additions": additions, "deletions": deletions, "total": additions + deletions}
		return x.withChanges(o, true)
	})
}

func (x *exchange) compare() reply {
	from, to, found := strings.Cut(x.req.PathValue("range"), "...")
	base, head := x.server.resolve(from), x.server.resolve(to)
	if !found || base == "" || head == "" {
		return notFound()
	}
	o := object{
		"url":      x.api + repoPath + "/compare/" + base + "..." + head,
		"html_url": x.web + webPath + "/compare/" + base + "..." + head,
		"status":   "identical", "ahead_by": 0, "behind_by": 0, "total_commits": 0, "commits": []object{},
		"base_commit": x.commitObject(base), "merge_base_commit": x.commitObject(base),
	}
	switch {
	case base == head:
	case head == x.server.pr.BaseSHA:
		o["status"], o["behind_by"], o["merge_base_commit"] = "behind", 1, x.commitObject(head)
	default:
		o["status"], o["ahead_by"], o["total_commits"], o["commits"] = "ahead", 1, 1, []object{x.commitObject(head)}
		o["diff_url"], o["patch_url"] = x.signed(x.pullPage()+".diff"), x.signed(x.pullPage()+".patch")
	}
	return x.withChanges(o, o["status"] == "ahead")
}

// withChanges answers with a commit or a comparison, which holds the pull
// request's change or none.
func (x *exchange) withChanges(o object, changed bool) reply {
	r, asked := x.asDiff()
	switch {
	case asked && changed:
		return r
	case asked:
		return raw("text/plain", []byte{})
	case !changed:
		o["files"] = []object{}
		return ok(o)
	}
	return x.withFileObject(func(render func(change) object) reply {
		const most = 300 // GitHub's limit for these replies
		o["files"] = renderAll(x.server.changes[:min(len(x.server.changes), most)], render)
		return ok(o)
	})
}

func (x *exchange) commitObject(sha string) object {
	commit := x.gitCommitObject(sha)
	return object{
		"sha": sha, "commit": commit, "parents": commit["parents"],
		"author": x.userObject(Author), "committer": x.userObject(Author),
		"url": x.api + repoPath + "/commits/" + sha, "html_url": commit["html_url"],
		"comments_url": x.api + repoPath + "/commits/" + sha + "/comments",
	}
}

// gitCommitObject gives the root tree its commit's hash, which getTree takes.
func (x *exchange) gitCommitObject(sha string) object {
	message, parents := "Initial commit", []object{}
	if sha == x.server.pr.HeadSHA {
		message = x.server.message
		parents = append(parents,
			object{"sha": x.server.pr.BaseSHA, "url": x.api + repoPath + "/commits/" + x.server.pr.BaseSHA})
	}
	person := object{"name": Author, "email": authorEmail, "date": opened}
	return object{
		"sha": sha, "message": message, "parents": parents, "author": person, "committer": person,
		"tree": object{"sha": sha, "url": x.api + repoPath + "/git/trees/" + sha},
		"url":  x.api + repoPath + "/git/commits/" + sha, "html_url": x.web + webPath + "/commit/" + sha,
	}
}
