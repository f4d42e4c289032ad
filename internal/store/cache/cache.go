// Package cache keeps paid-for values on disk for a limited time.
//
// Each process appends to a file of its own, so any number may share a cache
// without locks, and a hundred thousand entries are a few files. A line is
//
//	CHECKSUM KEY TIME JSON
//
// and one that is damaged or of another format is a miss.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/store"
)

// extension holds the format's version.
const extension = ".v1"

// The widths of a line's fixed fields, each with its space.
const (
	keyAt   = 8 + 1
	timeAt  = keyAt + 2*len(Key{}) + 1
	valueAt = timeAt + 19 + 1
)

// A Key identifies a value.
type Key [16]byte

// KeyOf returns the key for a list of strings.
func KeyOf(parts ...string) Key {
	text := make([]byte, 0, 256)
	for _, part := range parts {
		text = append(append(strconv.AppendInt(text, int64(len(part)), 10), ':'), part...)
	}
	sum := sha256.Sum256(text)
	return Key(sum[:16])
}

// A Cache is safe for concurrent use. A nil one holds nothing and keeps nothing.
type Cache struct {
	dir string
	// index is fixed once Open returns.
	index map[Key]entry
	files []*os.File

	mu  sync.Mutex
	out *os.File
	err error
}

type entry struct {
	file   *os.File
	at     store.Span
	stored int64
}

// Open returns the cache in dir, holding what was put there within maxAge before
// now. The folder need not exist.
func Open(dir string, maxAge time.Duration, now time.Time) *Cache {
	c := &Cache{dir: dir, index: map[Key]entry{}}
	oldest, newest := now.Add(-maxAge).UnixNano(), now.Add(time.Hour).UnixNano()
	entries, _ := os.ReadDir(dir) // what cannot be read is a miss
	for _, e := range entries {
		if info, err := e.Info(); err != nil || filepath.Ext(e.Name()) != extension ||
			info.ModTime().UnixNano() < oldest {
			continue
		}
		f, err := os.Open(filepath.Join(dir, e.Name()))
		if err != nil {
			continue
		}
		c.files = append(c.files, f)
		_ = store.Lines(f, func(line []byte, at store.Span) bool {
			if key, stored, ok := parse(line); ok && stored >= max(oldest, c.index[key].stored) && stored <= newest {
				c.index[key] = entry{f, at, stored}
				if string(line[valueAt:]) == deleted {
					c.index[key] = entry{stored: stored}
				}
			}
			return true
		})
	}
	return c
}

func parse(line []byte) (key Key, stored int64, ok bool) {
	if len(line) <= valueAt {
		return key, 0, false
	}
	sum, err1 := strconv.ParseUint(string(line[:keyAt-1]), 16, 32)
	_, err2 := hex.Decode(key[:], line[keyAt:timeAt-1])
	stored, err3 := strconv.ParseInt(string(line[timeAt:valueAt-1]), 10, 64)
	return key, stored, err1 == nil && err2 == nil && err3 == nil && uint32(sum) == crc32.ChecksumIEEE(line[keyAt:])
}

// Get decodes into v the newest value that key had when the cache was opened.
func (c *Cache) Get(key Key, v any) bool {
	if !c.Has(key) {
		return false
	}
	e := c.index[key]
	line, err := e.at.Read(e.file)
	return err == nil && json.Unmarshal(line[valueAt:], v) == nil
}

// Has reports whether Get would find a value.
func (c *Cache) Has(key Key) bool { return c != nil && c.index[key].file != nil }

// Put stores v for later processes. A failure is kept for Close, since a run can
// do without its cache.
func (c *Cache) Put(key Key, v any) {
	if c == nil {
		return
	}
	value, err := store.Line(v)
	now := time.Now()
	line := fmt.Appendf(make([]byte, keyAt, valueAt+len(value)), "%x %019d %s", key[:], now.UnixNano(), value)
	copy(line, fmt.Sprintf("%08x ", crc32.ChecksumIEEE(line[keyAt:])))

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return
	}
	if err == nil && c.out == nil {
		err = os.MkdirAll(c.dir, 0o777)
		if err == nil {
			c.out, err = os.Create(filepath.Join(c.dir, store.NewID(now)+extension))
		}
	}
	if err == nil {
		_, err = c.out.Write(line)
	}
	c.err = err
}

// deleted is the value of a line that hides its key's earlier ones.
const deleted = "null\n"

// Delete keeps later processes from finding a value for key.
func (c *Cache) Delete(key Key) { c.Put(key, nil) }

// Discard removes what Put has stored, and keeps it from storing more.
func (c *Cache) Discard() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err = errors.New("the cache was discarded")
	if c.out != nil {
		remove(c.out)
	}
}

// Expire removes what the cache held when it was opened.
func (c *Cache) Expire() {
	if c != nil {
		for _, f := range c.files {
			remove(f)
		}
	}
}

// remove does its best: what stays expires in its own time.
func remove(f *os.File) {
	f.Close()
	os.Remove(f.Name())
}

// Close returns the first error that Put met.
func (c *Cache) Close() error {
	if c == nil {
		return nil
	}
	for _, f := range c.files {
		f.Close()
	}
	if c.out != nil {
		if err := c.out.Close(); c.err == nil {
			c.err = err
		}
	}
	return c.err
}
