package starter

import (
	"errors"
	"path"
	"slices"
	"testing/fstest"

	"go.yaml.in/yaml/v4"
	"golang.org/x/tools/txtar"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/review"
)

const (
	twinSuffix = "_clean"
	credit     = "# From reviewtest's starter pack. These labels are model-labelled.\n"
	// contextLines is git's default, and so what reviewers are usually shown.
	contextLines = 3
)

// A source is one file of the pack.
type source struct {
	name     string
	listings []listing

	Language string          `yaml:"language"`
	First    bool            `yaml:"first"`
	Demo     string          `yaml:"demo"`
	Title    string          `yaml:"title"`
	Body     string          `yaml:"body"`
	Kind     string          `yaml:"kind"`
	Tags     []string        `yaml:"tags"`
	Severity review.Severity `yaml:"severity"`
	Defect   remark          `yaml:",inline"`
	Safe     *remark         `yaml:"safe"`
	Fair     []remark        `yaml:"fair"`
}

// A remark is the text evidence of a label.
type remark struct {
	Description string   `yaml:"description"`
	Keywords    []string `yaml:"keywords"`
}

func parseSource(name string, data []byte) (*source, error) {
	archive := txtar.Parse(data)
	s := &source{name: name}
	if err := yaml.Load(archive.Comment, s, yaml.WithKnownFields()); err != nil {
		return nil, err
	}
	for _, f := range archive.Files {
		l, err := parseListing(f.Name, string(f.Data))
		if err != nil {
			return nil, err
		}
		s.listings = append(s.listings, l)
	}
	if len(s.places(defective, defectMarks)) == 0 {
		return nil, errors.New("no line is the defect; mark one with ! or *")
	}
	if (s.Safe == nil) != (len(s.places(defective, safeMarks)) == 0) {
		return nil, errors.New("the key safe and the mark ? go together; give both or neither")
	}
	return s, nil
}

// fixture builds the change that leads from the base to version v.
func (s *source) fixture(v version) Fixture {
	files := fstest.MapFS{}
	put := func(name, text string) { files[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644} }
	var changes []diff.File
	for _, l := range s.listings {
		before, after := l.text(base), l.text(v)
		change := diff.File{NewPath: l.path, NewMode: diff.ModeFile, Hunks: diff.Between(before, after, contextLines)}
		if before != "" {
			change.OldPath, change.OldMode = l.path, diff.ModeFile
			put(path.Join(fixture.BaseFolder, l.path), before)
		}
		if before != after {
			changes = append(changes, change)
		}
	}
	put(fixture.PatchFile, diff.Format(changes...))
	put(fixture.LabelsFile, credit+string(fixture.Marshal(s.labels(v))))

	f := Fixture{Name: s.name, Language: s.Language, First: s.First, Files: files}
	if v == fixed {
		f.Name += twinSuffix
		f.Twin = true
		f.First = s.First && s.Kind == firstKinds[0]
	}
	return f
}

// labels returns the labels of version v. The twin forbids just the finding
// that the defect requires.
func (s *source) labels(v version) fixture.Labels {
	labels := fixture.Labels{Title: s.Title, Body: s.Body, Tags: []string{s.Language}}
	defect := s.Defect.entry(slices.Concat(s.places(v, defectMarks), s.places(v, alsoMarks)))
	defect.Severity = s.Severity
	defect.Tags = append([]string{s.Kind}, s.Tags...)
	if v == fixed {
		labels.TwinOf = s.name
		labels.MustNotFlag = []fixture.Entry{defect}
	} else {
		labels.MustFlag = []fixture.Entry{defect}
	}
	if s.Safe != nil {
		safe := s.Safe.entry(s.places(v, safeMarks))
		// A passing note on such code is fair. An alarm is not.
		safe.Severity = review.Medium
		labels.MustNotFlag = append(labels.MustNotFlag, safe)
	}
	for _, r := range s.Fair {
		labels.MayFlag = append(labels.MayFlag, r.entry(nil))
	}
	return labels
}

func (s *source) places(v version, wanted string) []fixture.Place {
	var places []fixture.Place
	for _, l := range s.listings {
		places = append(places, l.places(v, wanted)...)
	}
	return places
}

func (r remark) entry(places []fixture.Place) fixture.Entry {
	e := fixture.Entry{Description: r.Description, Keywords: r.Keywords}
	if len(places) > 0 {
		e.Place, e.AlsoAt = places[0], places[1:]
	}
	return e
}
