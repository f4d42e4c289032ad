package fakehub

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Files reads the files of a repository. A Server makes one call at a time.
type Files interface {
	// Tree lists all files and folders of a commit, at every depth.
	Tree(ctx context.Context, commit string) ([]Entry, error)
	// Blob returns the content of a file that Tree has listed.
	Blob(ctx context.Context, sha string) ([]byte, error)
}

// An Entry is a file or folder as git ls-tree describes it.
type Entry struct {
	// Path is relative to the repository's root.
	Path string
	// Type is "blob", "tree" or "commit", and Mode is octal, as in "100644".
	Type, Mode string
	SHA        string
	Size       int
}

// ParseTree reads the output of git ls-tree -r -t -l -z.
func ParseTree(listing string) []Entry {
	var entries []Entry
	for record := range strings.SplitSeq(listing, "\x00") {
		facts, path, _ := strings.Cut(record, "\t")
		if f := strings.Fields(facts); len(f) == 4 {
			size, _ := strconv.Atoi(f[3]) // a folder has "-"
			entries = append(entries, Entry{Path: path, Mode: f[0], Type: f[1], SHA: f[2], Size: size})
		}
	}
	return entries
}

// History reads the commits of a repository. Only Resolve takes anything but the
// full hash of a commit that exists.
type History interface {
	// Resolve returns the commit that a branch, a ref or a hash names, or "".
	Resolve(ref string) string
	// Branches lists the branches' names.
	Branches() []string
	Commit(sha string) Commit
	// Log lists what head has and base lacks, oldest first. base may be "".
	Log(base, head string) []string
	// MergeBase returns the newest commit that both have, or "".
	MergeBase(a, b string) string
	Diff(from, to string) string
}

// A Commit is what History knows of one.
type Commit struct {
	Message string
	// Author is a login.
	Author  string
	Parents []string
	Time    time.Time
}

// twoCommits is the history of a single pull request: its base, and one commit.
type twoCommits struct {
	base, head, message, diff string
}

func (h twoCommits) Resolve(ref string) string {
	ref = strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "heads/")
	abbreviates := func(sha string) bool { return len(ref) >= 7 && strings.HasPrefix(sha, ref) }
	switch {
	case ref == "HEAD" || ref == BaseBranch || abbreviates(h.base):
		return h.base
	case ref == HeadBranch || ref == "pull/1/head" || ref == "pull/1/merge" || abbreviates(h.head):
		return h.head
	}
	for _, parent := range []string{"^", "^1", "~", "~1"} {
		child, ok := strings.CutSuffix(ref, parent)
		if ok && !strings.ContainsAny(child, "^~") && h.Resolve(child) == h.head {
			return h.base
		}
	}
	return ""
}

func (twoCommits) Branches() []string { return []string{BaseBranch, HeadBranch} }

func (h twoCommits) Commit(sha string) Commit {
	if sha == h.head {
		return Commit{Message: h.message, Author: Author, Parents: []string{h.base}, Time: epoch}
	}
	return Commit{Message: "Initial commit", Author: Author, Time: epoch}
}

func (h twoCommits) Log(base, head string) []string {
	var commits []string
	if base == "" {
		commits = append(commits, h.base)
	}
	if head == h.head && base != h.head {
		commits = append(commits, h.head)
	}
	return commits
}

func (h twoCommits) MergeBase(a, b string) string {
	if a == b {
		return a
	}
	return h.base
}

func (h twoCommits) Diff(from, to string) string {
	if from == h.base && to == h.head {
		return h.diff
	}
	return ""
}
