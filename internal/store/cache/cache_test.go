package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func put(t *testing.T, dir string, pairs ...string) {
	t.Helper()
	c := Open(dir, time.Hour, time.Now())
	for i := 0; i < len(pairs); i += 2 {
		c.Put(KeyOf(pairs[i]), pairs[i+1])
	}
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
}

func get(dir, key string, now time.Time) (value string) {
	c := Open(dir, time.Hour, now)
	defer c.Close()
	c.Get(KeyOf(key), &value)
	return value
}

func TestTheNewestValueLastsUntilItExpires(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "id")
	put(t, dir, "a", "old", "b", "kept")
	put(t, dir, "a", "new")
	later := time.Now().Add(2 * time.Hour)
	if a, b, expired := get(dir, "a", time.Now()), get(dir, "b", time.Now()), get(dir, "a", later); a != "new" ||
		b != "kept" || expired != "" {
		t.Errorf("got %q, %q and %q", a, b, expired)
	}
	Prune(dir, time.Hour, time.Now())
	if get(dir, "b", time.Now()) != "kept" {
		t.Error("a live entry was pruned")
	}
	Prune(dir, time.Hour, later)
	if _, err := os.Stat(dir); err == nil {
		t.Error("expired files were not pruned")
	}
}

func TestDamageIsAMiss(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a", "first", "b", "second", "c", "third")
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	data, _ := os.ReadFile(files[0])
	if err := os.WriteFile(files[0], bytes.Replace(data[:len(data)-3], []byte("first"), []byte("forst"), 1),
		0o600); err != nil {
		t.Fatal(err)
	}
	if a, b, c := get(dir, "a", time.Now()), get(dir, "b", time.Now()), get(dir, "c", time.Now()); a != "" ||
		b != "second" || c != "" {
		t.Errorf("got %q, %q and %q", a, b, c)
	}
}
