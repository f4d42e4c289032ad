package runlog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

func create(t testing.TB, dir string, texts ...string) *Writer {
	t.Helper()
	w, err := Create(dir, Header{Command: CommandRun, Started: time.Now(), Config: &snapshot.Snapshot{ID: "ab"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	add(t, w, texts...)
	return w
}

func add(t testing.TB, w *Writer, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if _, err := w.Append(Record{
			Trial: &Trial{Fixture: "f", Number: 1, Answer: &reviewer.Answer{Text: text}},
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func texts(t testing.TB, l *Log) (all []string, damaged int) {
	t.Helper()
	var spans []store.Span
	damaged, err := l.Each(func(r Record, at store.Span) error {
		if r.Trial != nil && r.Trial.Answer != nil {
			spans = append(spans, at)
		}
		return nil
	})
	trials, rereadErr := l.Reread(spans)
	if err := errors.Join(err, rereadErr); err != nil {
		t.Fatal(err)
	}
	for _, trial := range trials {
		all = append(all, trial.Answer.Text)
	}
	return all, damaged
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	long := strings.Repeat("a\n", 100_000)
	w := create(t, t.TempDir(), long, "torn")
	if _, err := Resume(w.Log); !errors.Is(err, ErrBusy) {
		t.Errorf("resuming a live log gave %v", err)
	}
	if err := errors.Join(w.Close(), os.Truncate(w.Log.Path, w.size-5)); err != nil {
		t.Fatal(err)
	}
	if got, damaged := texts(t, w.Log); len(got) != 1 || got[0] != long || damaged != 1 || w.Log.End() != nil {
		t.Errorf("got %d answers and %d damaged lines", len(got), damaged)
	}
	w, err := Resume(w.Log)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	add(t, w, "next")
	if got, damaged := texts(t, w.Log); len(got) != 2 || got[1] != "next" || damaged != 0 {
		t.Errorf("after resuming, got %d answers and %d damaged lines", len(got), damaged)
	}
}

func TestANewerLogIsNotPassedOver(t *testing.T) {
	dir := t.TempDir()
	create(t, dir)
	if err := os.WriteFile(filepath.Join(dir, "9.jsonl"), []byte(`{"version":2,"config":"other"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Last(dir, func(*Header) bool { return true }); err == nil ||
		!strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestPruneSparesTheNewestAndTheLive(t *testing.T) {
	dir := t.TempDir()
	live := create(t, dir)
	var last *Writer
	for range maxLogs + 10 {
		last = create(t, dir)
		last.Close()
	}
	Prune(dir)
	if left := paths(dir); len(left) != maxLogs+1 || left[0] != last.Log.Path || left[maxLogs] != live.Log.Path {
		t.Errorf("%d logs are left", len(left))
	}
}

func FuzzRead(f *testing.F) {
	seed, _ := os.ReadFile(create(f, f.TempDir(), "one", "two").Log.Path)
	f.Add(seed)
	path := filepath.Join(f.TempDir(), "log.jsonl")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if l, err := Open(path); err == nil {
			l.End()
			l.Config.Label()
			if got, _ := texts(t, l); len(got) > strings.Count(string(data), "\n") {
				t.Errorf("%d answers from fewer lines", len(got))
			}
		}
	})
}
