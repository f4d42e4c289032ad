package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// A Commit is a commit without its files.
type Commit struct {
	Hash    string
	Parents []string
	// Cut says that a shallow clone lacks the commit's parents.
	Cut bool
	// Time is when it was committed, and Author an e-mail address.
	Time    time.Time
	Author  string
	Message string
}

// Short returns enough of the hash for a message.
func (c *Commit) Short() string { return c.Hash[:10] }

// Subject returns the first line of the message.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return strings.TrimSpace(subject)
}

// Parent returns the first parent, or "".
func (c *Commit) Parent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// ErrUnknown is in the chain of the error for a name that is no commit.
var ErrUnknown = errors.New("no such commit")

// Commit returns the commit that rev names.
func (r *Repo) Commit(ctx context.Context, rev string) (*Commit, error) {
	unknown := fmt.Errorf("%s: %w in %s", rev, ErrUnknown, r.Dir)
	if rev == "" || rev[0] == '-' || rev[0] == '^' {
		return nil, unknown
	}
	// Two steps, because a name such as :/text would swallow the suffix.
	hash, err := r.line(ctx, "rev-parse", "--quiet", "--verify", rev)
	if err == nil {
		hash, err = r.line(ctx, "rev-parse", "--quiet", "--verify", hash+"^{commit}")
	}
	if isNo(err) {
		return nil, unknown
	} else if err != nil {
		return nil, err
	}
	commits, err := r.List(ctx, "--max-count=1", hash, "--")
	if err != nil {
		return nil, err
	}
	return commits[0], nil
}

// List returns the commits that git rev-list selects with args.
func (r *Repo) List(ctx context.Context, args ...string) ([]*Commit, error) {
	var commits []*Commit
	err := r.Walk(ctx, args, func(c *Commit) { commits = append(commits, c) })
	return commits, err
}

// Walk is List for more commits than should be held at once.
func (r *Repo) Walk(ctx context.Context, args []string, visit func(*Commit)) error {
	args = append([]string{"rev-list", "--encoding=UTF-8", "--format=%P%n%ct%n%ae%n%B%x00"}, args...)
	return r.stream(ctx, "", args, func(stdout io.Reader) error {
		in := bufio.NewReaderSize(stdout, 1<<16)
		for {
			record, err := in.ReadString(0)
			if err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			fields := strings.SplitN(strings.TrimLeft(record[:len(record)-1], "\n"), "\n", 5)
			if len(fields) < 5 {
				return fmt.Errorf("git rev-list printed %.80q, which is no commit", record)
			}
			hash := strings.TrimPrefix(fields[0], "commit ")
			seconds, _ := strconv.ParseInt(fields[2], 10, 64) // a broken date reads as 1970
			visit(&Commit{Hash: hash, Parents: strings.Fields(fields[1]), Cut: r.shallow[hash],
				Time: time.Unix(seconds, 0).UTC(), Author: fields[3], Message: strings.TrimSpace(fields[4])})
		}
	})
}

// MergeBase returns the best common ancestor of two commits, or "".
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := r.line(ctx, "merge-base", a, b)
	if isNo(err) {
		return "", nil
	}
	return base, err
}

// Remotes returns the addresses of the repository's remotes.
func (r *Repo) Remotes(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "config", "--local", "--get-regexp", `^remote\..*\.url$`)
	if err != nil && !isNo(err) {
		return nil, err
	}
	var urls []string
	for line := range strings.Lines(out) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		urls = append(urls, url)
	}
	return urls, nil
}
