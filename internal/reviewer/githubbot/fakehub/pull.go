package fakehub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxFiles is where GitHub's list of a pull request's files ends.
const maxFiles = 3000

type pull struct {
	number                 int
	title, body, author    string
	draft                  bool
	baseBranch, headBranch string
	labels, requested      []string

	// base and head are where the branches stood when the head last moved.
	base, head string
	commits    []string
	diff       string
	changes    []change

	// closed is zero while it is open, and mergeCommit is "" unless it was merged.
	created, updated, closed time.Time
	mergeCommit, mergedBy    string
}

func (p *pull) setCommits(h History, base, head string) {
	p.base, p.head = base, head
	p.commits = h.Log(base, head)
	p.diff = h.Diff(h.MergeBase(base, head), head)
	p.changes = changesOf(p.diff)
}

func (p *pull) isOpen() bool { return p.closed.IsZero() }

func (p *pull) state() string {
	if p.isOpen() {
		return "open"
	}
	return "closed"
}

func (x *exchange) getDiff() reply { return raw("text/plain", []byte(x.pull.diff)) }

func (x *exchange) getPatch() reply { return mail(x.pull.head, x.pull.title, x.pull.diff) }

// mail serves a diff as a mail, unless it is one.
func mail(sha, subject, diff string) reply {
	if strings.HasPrefix(diff, "From ") || diff == "" {
		return raw("text/plain", []byte(diff))
	}
	const layout = "From %s Mon Sep 17 00:00:00 2001\nFrom: %s <%s>\nDate: Wed, 1 Jan 2025 12:00:00 +0000\n" +
		"Subject: [PATCH] %s\n\n---\n%s"
	subject = strings.Join(strings.Fields(subject), " ")
	return raw("text/plain", fmt.Appendf(nil, layout, sha, Author, emailOf(Author), subject, diff))
}

func (x *exchange) getPull() reply {
	switch {
	case x.accepts("diff"):
		return x.getDiff()
	case x.accepts("patch"):
		return x.getPatch()
	}
	return ok(x.pullObject(x.pull))
}

func (x *exchange) listPulls() reply {
	_, head, _ := strings.Cut(x.query("head"), ":")
	state := cmp.Or(x.query("state"), "open")
	pulls := slices.DeleteFunc(slices.Clone(x.server.pulls), func(p *pull) bool {
		return state != "all" && state != p.state() ||
			cmp.Or(head, p.headBranch) != p.headBranch || cmp.Or(x.query("base"), p.baseBranch) != p.baseBranch
	})
	direction := "desc"
	if x.query("sort") == "updated" {
		direction = "asc"
		slices.SortStableFunc(pulls, func(a, b *pull) int { return a.updated.Compare(b.updated) })
	}
	if cmp.Or(x.query("direction"), direction) == "desc" {
		slices.Reverse(pulls)
	}
	return list(x, pulls, x.simplePullObject)
}

func (x *exchange) listPullsOfCommit() reply {
	return x.withCommit(func(sha string) reply {
		pulls := slices.DeleteFunc(slices.Clone(x.server.pulls), func(p *pull) bool {
			return p.mergeCommit != sha && !slices.Contains(p.commits, sha)
		})
		return list(x, pulls, x.simplePullObject)
	})
}

func (x *exchange) editPull() reply {
	p := x.pull
	d := struct{ Title, Body, State string }{p.title, p.body, p.state()}
	if f := x.decode(&d); f != nil {
		return x.reject("an edit of the pull request", f)
	}
	switch {
	case d.State == p.state():
	case d.State == "closed":
		p.closed = x.server.now()
	case d.State == "open" && p.mergeCommit == "":
		p.closed = time.Time{}
	default:
		return x.reject("an edit of the pull request", invalid("state"))
	}
	p.title, p.body, p.updated = d.Title, d.Body, x.server.now()
	return ok(x.pullObject(p))
}

func (x *exchange) getRequestedReviewers() reply {
	return ok(object{"users": renderAll(x.pull.requested, x.userObject), "teams": []object{}})
}

func (x *exchange) listFiles() reply {
	p := x.pull
	return x.withFileObject(p.base, p.head, func(render func(change) object) reply {
		return list(x, p.changes[:min(len(p.changes), maxFiles)], render)
	})
}

// withFileObject calls then with the function that renders a changed file.
func (x *exchange) withFileObject(base, head string, then func(render func(change) object) reply) reply {
	return x.withTrees([]string{base, head}, func(entries []Entry) reply {
		blobs := make(map[string]string, len(entries))
		for _, e := range entries {
			blobs[e.Path] = e.SHA
		}
		return then(func(c change) object {
			if c.status == "removed" {
				return x.fileObject(c, base, blobs[c.path])
			}
			return x.fileObject(c, head, blobs[c.path])
		})
	})
}

func (x *exchange) fileObject(c change, commit, blob string) object {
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

func countLines(changes []change) (additions, deletions int) {
	for _, c := range changes {
		additions += c.additions
		deletions += c.deletions
	}
	return additions, deletions
}
