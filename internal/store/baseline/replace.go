package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// An Update is a change to a baseline.
type Update struct {
	// Config produced the new entries.
	Config *snapshot.Snapshot
	// Fixtures name them, and Entry returns the one at an index. It is called
	// concurrently, so that no more than a few are in memory.
	Fixtures []string
	Entry    func(i int) (*Entry, error)
	// Keep says which of the other entries stay.
	Keep func(fixture string) bool
}

// Replace applies u as one step: whatever happens to the process, the baseline
// is either the old or the new. It returns the fixtures whose entries it dropped.
func (s Store) Replace(u Update) (dropped []string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write the baseline: %w", err)
		}
	}()
	lock := flock.New(s.lock)
	_ = lock.Lock() // a file system without locks is no reason not to write
	defer lock.Close()

	old, staged := &Reader{dir: s.current()}, s.hidden("new")
	if err := os.RemoveAll(staged); err != nil {
		return nil, err
	}
	defer os.RemoveAll(staged)
	err = parallel.Each(len(u.Fixtures), runtime.GOMAXPROCS(0), func(i int) error {
		e, err := u.Entry(i)
		if err != nil {
			return err
		}
		return write(entryPath(staged, u.Fixtures[i]), e.marshal())
	})
	if err != nil {
		return nil, err
	}
	dropped, shared, err := carryOver(old, staged, u)
	if err != nil {
		return nil, err
	}
	config := configFile{Version, *u.Config}
	if before, err := old.Config(config.ID); shared && err == nil {
		config.Models = slices.Compact(slices.Sorted(slices.Values(slices.Concat(config.Models, before.Models))))
	}
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := errors.Join(enc.Encode(config), write(configPath(staged, config.ID), buf.Bytes())); err != nil {
		return nil, err
	}
	flush(staged)
	return dropped, s.install(staged)
}

// carryOver copies the entries that stay, with their configurations, and any
// files that the user keeps beside them. Shared reports whether one of those
// entries names u's configuration.
func carryOver(old *Reader, staged string, u Update) (dropped []string, shared bool, err error) {
	names, err := old.Names()
	if err != nil {
		return nil, false, err
	}
	replaced := map[string]bool{}
	for _, name := range u.Fixtures {
		replaced[name] = true
	}
	files := map[string]string{}
	for _, name := range names {
		if replaced[name] {
			continue
		}
		if !u.Keep(name) {
			dropped = append(dropped, name)
			continue
		}
		files[entryPath(staged, name)] = entryPath(old.dir, name)
		// A damaged entry is copied as it is, for a later command to report.
		if e, _ := old.Entry(name); e != nil && e.Config == u.Config.ID {
			shared = true
		} else if e != nil && exists(configPath(old.dir, e.Config)) {
			files[configPath(staged, e.Config)] = configPath(old.dir, e.Config)
		}
	}
	keep := func(name string) { files[filepath.Join(staged, name)] = filepath.Join(old.dir, name) }
	if err := old.eachUserFile(keep); err != nil {
		return nil, false, err
	}
	for to, from := range files {
		data, err := os.ReadFile(from)
		if err == nil {
			err = write(to, data)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return dropped, shared, nil
}

// eachUserFile visits the files in the baseline's folder that are neither an entry nor a
// configuration, by their paths from it.
func (r *Reader) eachUserFile(visit func(name string)) error {
	if !exists(r.dir) {
		return nil
	}
	return fs.WalkDir(os.DirFS(r.dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		id, isJSON := strings.CutSuffix(strings.TrimPrefix(name, configs+"/"), ".json")
		isConfig := path.Dir(name) == configs && isJSON && configID.MatchString(id)
		if !isConfig && (!strings.HasPrefix(name, entries+"/") || !isEntry(d)) {
			visit(filepath.FromSlash(name))
		}
		return nil
	})
}

func write(file string, data []byte) error {
	if len(data) > maxFile {
		return fmt.Errorf("%s would be over %d MiB; record fewer trials", file, maxFile>>20)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}

// install puts the staged folder in the baseline's place.
func (s Store) install(staged string) error {
	if exists(s.Dir) {
		if err := os.RemoveAll(s.backup()); err != nil {
			return err
		}
		if exchange(staged, s.Dir) == nil {
			return nil
		}
		if err := os.Rename(s.Dir, s.backup()); err != nil {
			return err
		}
	}
	if err := os.Rename(staged, s.Dir); err != nil {
		_ = os.Rename(s.backup(), s.Dir) // failing that, readers use the backup
		return err
	}
	_ = os.RemoveAll(s.backup()) // or the next update does
	return nil
}

// CheckWritable says before any call is paid for whether Replace could work.
func (s Store) CheckWritable() error {
	dir := filepath.Dir(s.Dir)
	if !exists(dir) {
		dir = filepath.Dir(dir)
	}
	probe, err := os.MkdirTemp(dir, ".probe-")
	if err != nil {
		return fmt.Errorf("%s: cannot be written: %w", s.Dir, errors.Unwrap(err))
	}
	return os.Remove(probe)
}
