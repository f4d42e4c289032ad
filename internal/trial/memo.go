package trial

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/cache"
)

// A Memo remembers the tallies of baseline entries, since a baseline has five times the
// answers of a run and seldom changes. A tally is found only under everything that it
// depends on: this very program, the settings, the fixture, the entry and the judge's
// rulings. A nil Memo remembers nothing.
type Memo struct {
	cache *cache.Cache
	// settings holds those of the matcher and the judge.
	settings string
	readOnly bool
}

// MemoAge is how long a tally is kept.
const MemoAge = 7 * 24 * time.Hour

// OpenMemo returns the memo in a folder, or nil if this program cannot be identified.
func OpenMemo(dir string, cfg *config.Config, readOnly bool) *Memo {
	program := programID()
	if program == "" {
		return nil
	}
	judge := ""
	if cfg.Judge != nil {
		judge = cfg.Judge.Name()
	}
	return &Memo{
		cache:    cache.Open(filepath.Join(dir, program), MemoAge, time.Now()),
		settings: asJSON(cfg.Match, cfg.Judge != nil, judge), readOnly: readOnly,
	}
}

// programID is a checksum of the running program, which holds the parser and the matcher.
// A version number would miss every build that is not a release.
var programID = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	size, err := io.Copy(sum, f)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x-%d", sum.Sum32(), size)
})

func asJSON(plainData ...any) string {
	text, _ := json.Marshal(plainData) // these hold only strings, numbers and lists of them
	return string(text)
}

// remembered is what the memo holds of one entry.
type remembered struct {
	Tally *score.Tally
	// Rulings are those that the tally rests on.
	Rulings map[string]match.Ruling
}

func (m *Memo) key(f *fixture.Fixture, entry *baseline.Entry, rules score.Rules) cache.Key {
	if m == nil {
		return cache.Key{}
	}
	parts := []string{m.settings, rules.Format, f.Diff, f.Fix, asJSON(f.Labels, f.Inherited, entry.Verdicts)}
	for _, a := range entry.Answers {
		parts = append(parts, strconv.Itoa(a.Count), a.Format, a.Invalid, a.Text)
	}
	return cache.KeyOf(parts...)
}

// get returns a tally, or nil if there is none or the judge now holds other rulings.
func (m *Memo) get(key cache.Key, scorer *score.Scorer) *score.Tally {
	var found remembered
	if m == nil || !m.cache.Get(key, &found) {
		return nil
	}
	for key, then := range found.Rulings {
		if now, ok := scorer.Judge.Ruling(key); !ok || now != then {
			return nil
		}
	}
	return found.Tally
}

// put remembers a tally, unless a judge's ruling could still change it.
func (m *Memo) put(key cache.Key, scorer *score.Scorer, tally *score.Tally, answers []StoredAnswer) {
	if m == nil || m.readOnly || scorer.Judge != nil && tally.Open > 0 {
		return
	}
	rulings := map[string]match.Ruling{}
	for i := range answers {
		maps.Copy(rulings, scorer.Rulings(&answers[i].Outcome))
	}
	m.cache.Put(key, remembered{tally, rulings})
}

// Close ignores a memo that could not be written, which costs only time.
func (m *Memo) Close() {
	if m != nil {
		_ = m.cache.Close()
	}
}
