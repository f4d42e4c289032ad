package fakehub

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// epoch is the time of all that exists before a client writes.
var epoch = time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)

// rateLimit is reported, and never enforced.
const rateLimit = 5000

func rateLimitReset() int64 { return time.Now().Add(time.Hour).Unix() }

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func timestampOrNull(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return timestamp(t)
}

// fill gives one value to the fields whose names are separated by spaces.
func fill(o object, value any, names string) {
	for name := range strings.FieldsSeq(names) {
		o[name] = value
	}
}

func nodeID(kind string, id int) string { return fmt.Sprintf("%s_%d", kind, id) }

// orNull turns a zero value into JSON's null.
func orNull[T comparable](v T) any {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

// renderAll never returns nil, which would be sent as null.
func renderAll[T any](items []T, render func(T) object) []object {
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i] = render(item)
	}
	return objects
}

func escapePath(p string) string { return (&url.URL{Path: p}).EscapedPath() }

func (x *exchange) getRateLimit() reply {
	rate := object{"limit": rateLimit, "remaining": rateLimit, "used": 0, "reset": rateLimitReset()}
	return ok(object{"rate": rate, "resources": object{"core": rate, "search": rate, "graphql": rate}})
}

func (x *exchange) getRepo() reply { return ok(x.repoObject()) }

// repoLinks are the addresses that GitHub's description of a repository requires.
const repoLinks = "archive assignees blobs branches collaborators comments commits compare contents contributors " +
	"deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys " +
	"labels languages merges milestones notifications pulls releases stargazers statuses subscribers subscription " +
	"tags teams trees"

func (x *exchange) repoObject() object {
	o := object{
		"id":             1,
		"node_id":        nodeID("R", 1),
		"name":           Name,
		"full_name":      Repository,
		"owner":          x.userObject(Owner),
		"private":        true,
		"visibility":     "private",
		"topics":         []string{},
		"default_branch": BaseBranch,
		"permissions":    object{"admin": false, "push": true, "pull": true},
		"url":            x.api + repoPath,
	}
	if x.server.public {
		o["private"], o["visibility"] = false, "public"
	}
	fill(o, x.web+webPath, "html_url svn_url")
	fill(o, x.web+webPath+".git", "clone_url git_url ssh_url")
	fill(o, timestamp(epoch), "created_at updated_at pushed_at")
	fill(o, nil, "description homepage language license mirror_url")
	fill(o, false, "archived disabled fork has_discussions has_downloads has_issues has_pages has_projects has_wiki")
	fill(o, 0, "forks forks_count network_count open_issues open_issues_count size stargazers_count")
	fill(o, 0, "subscribers_count watchers watchers_count")
	for name := range strings.FieldsSeq(repoLinks) {
		o[name+"_url"] = x.api + repoPath + "/" + name
	}
	return o
}

// getLanguages counts the files of the latest head, since the base may hold none.
func (x *exchange) getLanguages() reply {
	commits := x.server.servedCommits()
	return x.withTree(commits[len(commits)-1], func(entries []Entry) reply {
		sizes := map[string]int{}
		for _, e := range entries {
			// Like GitHub, it leaves out prose and data.
			language := lang.Of(e.Path)
			if kind := language.Kind(); e.Type == "blob" &&
				(kind == lang.Program || kind == lang.Style || language == lang.HTML) {
				sizes[string(language)] += e.Size
			}
		}
		return ok(sizes)
	})
}
