package mine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// loadSound returns the suite's fixtures. What does not load is for lint to report.
func loadSound(suite string) []*fixture.Fixture {
	fixtures, _ := fixture.Load(suite, fixture.Options{NoDiff: true})
	return fixtures
}

// storedDrafts returns the suite's drafts. A twin goes with its fixture if that is one.
func storedDrafts(suite string) []*draft.Draft {
	fixtures := loadSound(suite)
	var drafts []*draft.Draft
	for _, f := range fixtures {
		follows := slices.ContainsFunc(fixtures, func(o *fixture.Fixture) bool { return o.Draft && o.Name == f.TwinOf })
		if f.Draft && !follows {
			drafts = append(drafts, draft.Stored(f, fixtures))
		}
	}
	return drafts
}

// fixtureNamed returns the fixture that an argument names, by its name or its folder.
func fixtureNamed(suite, arg string) (name string, ok bool) {
	top := filepath.Join(suite, fixture.Folder)
	below, _ := filepath.Rel(top, arg) // "" if there is no such path
	for _, name := range []string{filepath.Clean(arg), below} {
		if _, err := os.Stat(filepath.Join(top, name, fixture.LabelsFile)); err == nil && filepath.IsLocal(name) {
			return filepath.ToSlash(name), true
		}
	}
	return "", false
}

// redo has the model check and rewrite the labels of a fixture that the suite has.
func (a Adder) redo(ctx context.Context, name string) (*Added, error) {
	if !a.Model {
		return nil, fmt.Errorf("%s is a fixture, not a commit; to have a model redo its labels, add --draft", name)
	}
	if a.Name != "" || a.Options != (carve.Options{}) {
		return nil, errors.New("a fixture is redone as it is; leave out --name, --from, --twin and --description")
	}
	fixtures, problems := fixture.Load(a.Suite, fixture.Options{})
	i := slices.IndexFunc(fixtures, func(f *fixture.Fixture) bool { return f.Name == name })
	if i < 0 {
		return nil, errors.Join(fmt.Errorf("the fixture %s does not load", name), problems)
	}
	d := draft.Stored(fixtures[i], fixtures)
	if d.Clean() {
		return nil, fmt.Errorf("%s has no must_flag entry to redo; name a fixture with a defect", name)
	}
	model, release, err := a.describer()
	if err != nil {
		return nil, err
	}
	defer release()
	if _, err := model.Describe(ctx, d); err != nil {
		return nil, err
	}
	if _, err := d.Update(); err != nil {
		return nil, err
	}
	added := &Added{From: "fixture", made: d}
	if hash, _ := fixOf(d.Origin); hash != "" {
		added.Fix = &hash
	}
	added.complete(a.Suite)
	return added, nil
}
