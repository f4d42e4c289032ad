package fakehub

import (
	"fmt"
	"net/url"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// opened is the time of all that exists before a client writes.
const opened = "2025-01-01T12:00:00Z"

// rateLimit is reported, and never enforced.
const rateLimit = 5000

func rateLimitReset() int64 { return time.Now().Add(time.Hour).Unix() }

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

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

func (x *exchange) getBot() reply { return ok(x.userObject(Bot)) }

func (x *exchange) getUser() reply {
	if login := x.req.PathValue("login"); login == Bot || login == Author || login == Owner {
		return ok(x.userObject(login))
	}
	return notFound()
}

func (x *exchange) userObject(login string) object {
	id, kind := 1, "Organization"
	switch login {
	case Author:
		id, kind = 2, "User"
	case Bot:
		id, kind = 41898282, "Bot" // some bots know their own comments by this id
	}
	return object{
		"login": login, "id": id, "node_id": nodeID("U", id), "type": kind, "site_admin": false,
		"url": x.api + "/users/" + url.PathEscape(login), "html_url": x.web + "/" + url.PathEscape(login),
	}
}

func (x *exchange) getRepo() reply { return ok(x.repoObject()) }

func (x *exchange) repoObject() object {
	return object{
		"id":             1,
		"node_id":        nodeID("R", 1),
		"name":           Name,
		"full_name":      Repository,
		"owner":          x.userObject(Owner),
		"description":    nil,
		"private":        true,
		"visibility":     "private",
		"fork":           false,
		"archived":       false,
		"has_wiki":       false,
		"topics":         []string{},
		"default_branch": BaseBranch,
		"permissions":    object{"admin": false, "push": true, "pull": true},
		"url":            x.api + repoPath,
		"html_url":       x.web + webPath,
		"clone_url":      x.web + webPath + ".git",
		"created_at":     opened,
		"updated_at":     opened,
		"pushed_at":      opened,
	}
}

// getLanguages counts the head's files, since the base may hold none.
func (x *exchange) getLanguages() reply {
	return x.withTree(x.server.pr.HeadSHA, func(entries []Entry) reply {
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
