// Package baseline stores a reviewer's accepted behaviour, to be committed:
//
//	baseline/<reviewer>/fixtures/<name>.yaml    an Entry
//	baseline/<reviewer>/configs/<id>.json       the snapshot that entries name
package baseline

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// Version is the format that is written, and the newest that is read.
const Version = 1

// Folder holds a suite's baselines.
const Folder = "baseline"

// maxFile is the size in bytes of the largest file that is written or read.
const maxFile = 256 << 20

const (
	entries  = "fixtures"
	configs  = "configs"
	entryExt = ".yaml"
)

// A Store is one reviewer's baseline, which need not exist.
type Store struct {
	// Dir is baseline/<reviewer>.
	Dir  string
	lock string
}

// At returns the baseline of a reviewer of the suite in dir.
func At(dir, reviewer string) Store {
	return Store{Dir: filepath.Join(dir, Folder, reviewer), lock: store.Of(dir).Lock()}
}

// backup is where the old baseline waits, on a system that cannot swap two
// folders in one step, until the new one is in place.
func (s Store) backup() string { return s.hidden("old") }

func (s Store) hidden(suffix string) string {
	return filepath.Join(filepath.Dir(s.Dir), "."+filepath.Base(s.Dir)+"."+suffix)
}

// A Reader reads a Store, and keeps it from being replaced until it is closed.
// It is safe for concurrent use.
type Reader struct {
	dir  string
	lock *flock.Flock
}

// Read opens the baseline.
func (s Store) Read() *Reader {
	r := &Reader{lock: flock.New(s.lock)}
	_ = r.lock.RLock() // where no lock can be made, nothing is writing either
	r.dir = s.current()
	return r
}

func (s Store) current() string {
	if !exists(s.Dir) && exists(s.backup()) {
		return s.backup()
	}
	return s.Dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Close lets the baseline be replaced.
func (r *Reader) Close() error { return r.lock.Close() }

// Exists reports whether a baseline has been recorded. A folder that holds
// something else is an error, so that a gate is never dropped in silence.
func (r *Reader) Exists() (bool, error) {
	if exists(filepath.Join(r.dir, entries)) {
		return true, nil
	}
	others, _ := os.ReadDir(r.dir) // no folder, no baseline
	if slices.ContainsFunc(others, func(e fs.DirEntry) bool { return e.IsDir() }) {
		message := "has no " + entries + " folder; " +
			"restore it from git, upgrade reviewtest if a later one wrote this, or remove it"
		return false, yamlfile.Problems{{File: r.dir, Message: message}}
	}
	return false, nil
}

func entryPath(dir, fixture string) string {
	return filepath.Join(dir, entries, filepath.FromSlash(fixture)+entryExt)
}

func configPath(dir, id string) string { return filepath.Join(dir, configs, id+".json") }

// Entry returns a fixture's entry, or nil if it has none.
func (r *Reader) Entry(fixture string) (*Entry, error) {
	path := entryPath(r.dir, fixture)
	text, err := textfile.Read(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, yamlfile.Problems{yamlfile.Unreadable(path, err)}
	}
	return parseEntry(path, text)
}

// Names returns the fixtures that have an entry.
func (r *Reader) Names() ([]string, error) {
	if !exists(filepath.Join(r.dir, entries)) {
		return nil, nil
	}
	var names []string
	err := fs.WalkDir(os.DirFS(filepath.Join(r.dir, entries)), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && isEntry(d) {
			names = append(names, strings.TrimSuffix(path, entryExt))
		}
		return err
	})
	return names, err
}

func isEntry(d fs.DirEntry) bool {
	return !d.IsDir() && strings.HasSuffix(d.Name(), entryExt) && !strings.HasPrefix(d.Name(), ".")
}

type configFile struct {
	Version int `json:"version"`
	snapshot.Snapshot
}

// Config returns the snapshot that an entry names.
func (r *Reader) Config(id string) (*snapshot.Snapshot, error) {
	path := configPath(r.dir, id)
	text, err := textfile.Read(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, yamlfile.Problems{{File: path, Message: "not found; restore it from git"}}
	} else if err != nil {
		return nil, yamlfile.Problems{yamlfile.Unreadable(path, err)}
	}
	if err := checkStored(path, text); err != nil {
		return nil, err
	}
	var c configFile
	if err := json.Unmarshal([]byte(text), &c); err != nil || c.Version != Version || c.ID != id {
		return nil, yamlfile.Problems{{File: path, Message: damaged}}
	}
	return &c.Snapshot, nil
}
