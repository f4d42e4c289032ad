package fakehub

import (
	"encoding/base64"
	"net/http"
	"path"
	"slices"
	"strings"
)

// maxInline is the size above which GitHub leaves a file out of its JSON.
const maxInline = 1 << 20

// withTree calls then with all entries of a commit.
func (x *exchange) withTree(commit string, then func([]Entry) reply) reply {
	entries, known := x.server.trees[commit]
	if !known && x.server.files != nil {
		var err error
		entries, err = x.server.files.Tree(x.req.Context(), commit)
		if err != nil {
			return x.unreadable(err)
		}
		x.server.trees[commit] = entries
	}
	return then(entries)
}

// withTrees calls then with the entries of one commit after another.
func (x *exchange) withTrees(commits []string, then func([]Entry) reply) reply {
	if len(commits) == 0 {
		return then(nil)
	}
	return x.withTree(commits[0], func(first []Entry) reply {
		return x.withTrees(commits[1:], func(rest []Entry) reply { return then(slices.Concat(first, rest)) })
	})
}

// servedCommits returns the commits in which a tree or a blob is looked for: the
// default branch, and then both ends of each pull request.
func (s *Server) servedCommits() []string {
	commits := []string{s.resolve("")}
	for _, p := range s.pulls {
		commits = append(commits, p.base, p.head)
	}
	return slices.Compact(commits)
}

// withBlob calls then with a file's content, unless the client asked for the
// content alone.
func (x *exchange) withBlob(e Entry, then func(content []byte) reply) reply {
	content, err := x.server.files.Blob(x.req.Context(), e.SHA)
	switch {
	case err != nil:
		return x.unreadable(err)
	case x.accepts("raw"):
		return raw("text/plain", content)
	}
	return then(content)
}

func (x *exchange) unreadable(err error) reply {
	x.server.note("the stand-in for GitHub could not read the repository: %v", err)
	return failure(http.StatusInternalServerError, "Server Error")
}

// withEntry calls then with the first entry at ref that matches.
func (x *exchange) withEntry(ref string, match func(Entry) bool, then func(commit string, e Entry) reply) reply {
	commit := x.server.resolve(ref)
	if commit == "" {
		return failure(http.StatusNotFound, "No commit found for the ref "+ref)
	}
	return x.withTree(commit, func(entries []Entry) reply {
		if root := (Entry{Type: "tree", SHA: commit}); match(root) {
			return then(commit, root)
		}
		i := slices.IndexFunc(entries, match)
		if i < 0 {
			return notFound()
		}
		return then(commit, entries[i])
	})
}

func (x *exchange) getContents() reply {
	name := strings.Trim(x.req.PathValue("path"), "/")
	return x.withEntry(x.query("ref"), func(e Entry) bool { return e.Path == name }, x.contents)
}

func (x *exchange) getReadme() reply {
	return x.withEntry(x.query("ref"), func(e Entry) bool {
		stem, _, _ := strings.Cut(e.Path, ".")
		return e.Type == "blob" && strings.EqualFold(stem, "readme")
	}, x.contents)
}

func (x *exchange) download() reply {
	name := x.req.PathValue("path")
	match := func(e Entry) bool { return e.Type == "blob" && e.Path == name }
	return x.withEntry(x.req.PathValue("ref"), match, func(_ string, e Entry) reply {
		return x.withBlob(e, func(content []byte) reply { return raw("text/plain", content) })
	})
}

func (x *exchange) contents(commit string, e Entry) reply {
	render := func(e Entry) object { return x.contentObject(commit, e) }
	switch e.Type {
	case "tree":
		return ok(renderAll(below(x.server.trees[commit], e.Path, false), render))
	case "commit":
		return ok(render(e))
	}
	return x.withBlob(e, func(content []byte) reply {
		o := render(e)
		switch {
		case o["type"] == "symlink":
			o["target"] = string(content)
		case len(content) > maxInline:
			o["encoding"], o["content"] = "none", ""
		default:
			o["encoding"], o["content"] = "base64", wrapBase64(content)
		}
		return ok(o)
	})
}

// below returns what is in a folder, where "" is the root.
func below(entries []Entry, folder string, recursive bool) []Entry {
	if folder != "" {
		folder += "/"
	}
	var inside []Entry
	for _, e := range entries {
		if rest, ok := strings.CutPrefix(e.Path, folder); ok && (recursive || !strings.Contains(rest, "/")) {
			inside = append(inside, e)
		}
	}
	return inside
}

// wrapBase64 breaks lines as GitHub does, which a strict decoder trips over.
func wrapBase64(content []byte) string {
	var b strings.Builder
	for line := range slices.Chunk(content, 45) {
		b.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return b.String()
}

func (x *exchange) contentObject(commit string, e Entry) object {
	o := object{
		"type": "file", "name": path.Base(e.Path), "path": e.Path, "sha": e.SHA, "size": e.Size,
		"url": x.contentsURL(commit, e.Path), "git_url": x.objectURL(e),
		"html_url": x.blobPage(commit, e.Path), "download_url": x.downloadURL(commit, e.Path),
	}
	o["_links"] = object{"self": o["url"], "git": o["git_url"], "html": o["html_url"]}
	switch {
	case e.Type == "tree":
		o["type"], o["download_url"] = "dir", nil
	case e.Type == "commit":
		o["type"], o["download_url"] = "submodule", nil
	case e.Mode == "120000":
		o["type"] = "symlink"
	}
	return o
}

func (x *exchange) getTree() reply {
	render := func(commit string, folder Entry) reply {
		entries := below(x.server.trees[commit], folder.Path, x.req.URL.Query().Has("recursive"))
		return ok(object{"sha": folder.SHA, "url": x.objectURL(folder), "truncated": false,
			"tree": renderAll(entries, func(e Entry) object {
				o := object{"path": strings.TrimPrefix(e.Path, folder.Path+"/"), "mode": e.Mode, "type": e.Type,
					"sha": e.SHA, "url": x.objectURL(e)}
				if e.Type == "blob" {
					o["size"] = e.Size
				}
				return o
			})})
	}
	ref := x.req.PathValue("ref")
	if x.server.resolve(ref) != "" {
		return x.withEntry(ref, func(e Entry) bool { return e.Path == "" }, render)
	}
	match := func(e Entry) bool { return e.Type == "tree" && e.SHA == ref }
	for _, commit := range x.server.servedCommits() {
		if r := x.withEntry(commit, match, render); r.status != http.StatusNotFound {
			return r
		}
	}
	return notFound()
}

func (x *exchange) getBlob() reply {
	sha := x.req.PathValue("sha")
	return x.withTrees(x.server.servedCommits(), func(entries []Entry) reply {
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.Type == "blob" && e.SHA == sha })
		if i < 0 {
			return notFound()
		}
		return x.withBlob(entries[i], func(content []byte) reply {
			return ok(object{"sha": sha, "size": len(content), "url": x.objectURL(entries[i]), "encoding": "base64",
				"node_id": "B_" + sha, "content": wrapBase64(content)})
		})
	})
}

func (x *exchange) objectURL(e Entry) string {
	return x.api + repoPath + "/git/" + e.Type + "s/" + e.SHA
}

func (x *exchange) contentsURL(commit, name string) string {
	return x.api + repoPath + "/contents/" + escapePath(name) + "?ref=" + commit
}

func (x *exchange) blobPage(commit, name string) string {
	return x.web + webPath + "/blob/" + commit + "/" + escapePath(name)
}

func (x *exchange) downloadURL(commit, name string) string {
	return x.signed(x.web + webPath + "/raw/" + commit + "/" + escapePath(name))
}
