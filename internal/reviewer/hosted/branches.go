package hosted

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const branchPrefix = "reviewtest/"

// branches are the two of one trial. Their name says who made them and until when they
// can be in use, so that runs can share a sandbox and still clear up after each other.
type branches struct {
	// name is OWNER-NUMBER-EXPIRY, with the expiry in Unix seconds.
	name    string
	owner   string
	expires time.Time
}

func (b branches) base() string { return branchPrefix + b.name + "/base" }
func (b branches) head() string { return branchPrefix + b.name + "/head" }

var branchName = regexp.MustCompile(`^` + branchPrefix + `(([a-z2-7]{12})-\d+-(\d{1,12}))/(?:base|head)$`)

// parseBranch reports whether a branch is one that a trial has made.
func parseBranch(branch string) (branches, bool) {
	parts := branchName.FindStringSubmatch(branch)
	if parts == nil {
		return branches{}, false
	}
	seconds, _ := strconv.ParseInt(parts[3], 10, 64) // the pattern has checked it
	return branches{name: parts[1], owner: parts[2], expires: time.Unix(seconds, 0)}, true
}

// An owner is one connected reviewer. While it lives it holds the lock on a file, which
// the system releases if the process is killed.
type owner struct {
	id string
	// dir holds the lock files of this machine. The names of one sandbox's start with prefix.
	dir, prefix string
	lock        *flock.Flock

	trials atomic.Int64
	// leftBehind is set once a trial could not remove what it made.
	leftBehind atomic.Bool
}

func newOwner(s *sandbox) *owner {
	digest := sha256.Sum256([]byte(strings.ToLower(s.client.String() + " " + s.repo.String())))
	return &owner{
		id:  strings.ToLower(rand.Text()[:12]),
		dir: cmp.Or(s.env.Get("TMPDIR"), os.TempDir()), prefix: fmt.Sprintf("reviewtest-hosted-%x-", digest[:6]),
	}
}

func (o *owner) lockFile(id string) string {
	return filepath.Join(o.dir, o.prefix+id+".lock")
}

// announce takes the lock. Without it, the owner's branches are cleared only once they expire.
func (o *owner) announce() {
	lock := flock.New(o.lockFile(o.id))
	if locked, err := lock.TryLock(); err != nil || !locked {
		_ = os.Remove(lock.Path()) // a file without a lock would say that the owner has ended
		return
	}
	o.lock = lock
}

// close keeps the file if something was left behind, so that the next run here clears that.
func (o *owner) close() error {
	if o.lock == nil {
		return nil
	}
	if err := o.lock.Close(); err != nil || o.leftBehind.Load() {
		return err
	}
	return os.Remove(o.lock.Path())
}

// hasEnded reports whether another owner is known to have ended. Of one on another
// machine nothing is known.
func (o *owner) hasEnded(id string) bool {
	lock := flock.New(o.lockFile(id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	locked, err := lock.TryRLock()
	return err == nil && locked
}

// ended lists the owners on this machine that have ended and may have left something in the sandbox.
func (o *owner) ended() (ids []string) {
	entries, _ := os.ReadDir(o.dir) // without them, branches are cleared once they expire
	for _, e := range entries {
		id, ours := strings.CutPrefix(strings.TrimSuffix(e.Name(), ".lock"), o.prefix)
		if ours && o.hasEnded(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// forget removes the file of an owner that has ended, once its branches are gone.
func (o *owner) forget(id string) { _ = os.Remove(o.lockFile(id)) } // another run may have been first

func (o *owner) nextBranches(expires time.Time) branches {
	name := fmt.Sprintf("%s-%d-%d", o.id, o.trials.Add(1), expires.Unix())
	return branches{name: name, owner: o.id, expires: expires}
}
