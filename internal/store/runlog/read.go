package runlog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// MaxTrials limits a fixture's trials, and the shards of a run. It also keeps a
// damaged log from asking for endless memory.
const MaxTrials = 10_000

// A Log is a stored run. It holds neither an open file nor any answer.
type Log struct {
	Path string
	Header
}

// Open reads the header of the log at path.
func Open(path string) (*Log, error) {
	l := &Log{Path: path}
	valid := false
	err := l.lines(func(line []byte, _ store.Span) bool {
		valid = json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &l.Header) == nil
		return false
	})
	switch {
	case err != nil:
		return nil, err
	case l.Version > Version:
		return nil, &store.NewerError{File: path, Found: l.Version, Known: Version}
	case !valid || l.Version < 1 || l.Config == nil || !l.valid():
		return nil, fmt.Errorf("%s: not a run log; those are the %s files in %s/runs", path, extension, store.Folder)
	}
	return l, nil
}

func (p *Plan) valid() bool {
	return p.Trials >= 0 && p.Trials <= MaxTrials &&
		(p.Shard == Shard{} || p.Shard.Index >= 1 && p.Shard.Index <= p.Shard.Count && p.Shard.Count <= MaxTrials)
}

func (l *Log) lines(visit func([]byte, store.Span) bool) error {
	f, err := os.Open(l.Path)
	if err == nil {
		defer f.Close()
		err = store.Lines(f, visit)
	}
	if err != nil {
		return yamlfile.Problems{yamlfile.Unreadable(l.Path, err)}
	}
	return nil
}

// Each calls visit with every record, in order, and returns how many lines it
// had to skip as damaged.
func (l *Log) Each(visit func(Record, store.Span) error) (damaged int, err error) {
	readErr := l.lines(func(line []byte, at store.Span) bool {
		if at.Offset == 0 {
			return true
		}
		if r, ok := decode(line); ok {
			err = visit(r, at)
		} else {
			damaged++
		}
		return err == nil
	})
	return damaged, errors.Join(err, readErr)
}

func decode(line []byte) (r Record, ok bool) {
	if json.Unmarshal(line, &r) != nil {
		return r, false
	}
	t := cmp.Or(r.Trial, r.ControlTrial)
	return r, t == nil || t.Number >= 1 && t.Number <= MaxTrials && (t.Answer != nil || t.Error != "")
}

// Reread reads again the trials that Each or Append placed at spans.
func (l *Log) Reread(spans []store.Span) ([]*Trial, error) {
	f, err := os.Open(l.Path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	trials := make([]*Trial, len(spans))
	for i, at := range spans {
		line, err := at.Read(f)
		r, ok := decode(line)
		trials[i] = cmp.Or(r.Trial, r.ControlTrial)
		if err != nil || !ok || trials[i] == nil {
			return nil, fmt.Errorf("%s: changed while it was being read; try again", l.Path)
		}
	}
	return trials, nil
}

// End returns the record that closes the log, or nil if the run did not end.
func (l *Log) End() *End {
	const tail = 32 << 10
	f, err := os.Open(l.Path)
	if err != nil {
		return nil
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	data, err := store.Span{Offset: max(0, size-tail), Length: int(min(size, tail))}.Read(f)
	if err != nil {
		return nil
	}
	data = bytes.TrimSpace(data)
	r, _ := decode(data[bytes.LastIndexByte(data, '\n')+1:])
	return r.End
}
