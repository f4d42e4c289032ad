package edits

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A revision is a commit, seen from the suite's folder.
type revision struct {
	*git.Repo
	name string
	// suite is the folder's path in the repository.
	suite string
	// blobs, links and modules give the id of each regular file, symbolic link and
	// submodule, by its path in the repository.
	blobs, links, modules map[string]string
}

// FromRevision rebuilds the reviewer as it was in a commit. Files that git ignores
// are taken to be as they are today, and so are the settings if the commit has none.
func FromRevision(ctx context.Context, cur Current, name string) (*Old, error) {
	rev, err := openRevision(ctx, cur, name)
	if err != nil {
		return nil, err
	}
	old := &Old{Name: name, Settings: *cur.Settings, hasEnv: true, files: map[string]mirror.File{}}
	if err := rev.readSettings(ctx, cur, &old.Settings); err != nil {
		return nil, err
	}
	prompts := map[*string]string{&old.prompt: old.Settings.Prompt, &old.userPrompt: old.Settings.UserPrompt}
	for text, file := range prompts {
		if file == "" {
			continue
		}
		data, ok := blob(ctx, rev.Repo, rev.find(ctx, mirror.FileName(cur.Suite.Dir, file)))
		if !ok {
			return nil, fmt.Errorf("%s is not a file in %s; name a revision that has the prompt", file, name)
		}
		*text = textfile.Decode([]byte(data))
	}

	unignored, err := rev.Output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	known := strings.Split(unignored, "\x00")
	slices.Sort(known)
	names := slices.Collect(maps.Keys(cur.Snapshot.Files))
	names = append(names, snapshot.Files(cur.Suite.Dir, &old.Settings)...)
	names = append(names, rev.deleted(cur.Suite.Dir, &old.Settings)...)
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	old.untried = rev.movedModules(ctx, names)
	for _, file := range names {
		id := rev.find(ctx, file)
		existed := id != ""
		info, _ := os.Lstat(config.Path(cur.Suite.Dir, file))
		_, tracked := slices.BinarySearch(known, rev.path(file))
		if !existed && tracked && info != nil && info.Mode().IsRegular() {
			old.files[file] = mirror.File{Absent: true}
		}
		if !existed || id == currentID(cur, file) {
			continue
		}
		if text, ok := blob(ctx, rev.Repo, id); ok {
			old.files[file] = mirror.File{Text: text}
		} else {
			const untried = "%s changed, but its version in %s is too large, or missing from a partial clone"
			old.untried = append(old.untried, fmt.Sprintf(untried, file, name))
		}
	}
	return old, nil
}

func openRevision(ctx context.Context, cur Current, name string) (*revision, error) {
	repo, err := git.Open(ctx, cur.Suite.Dir, cur.Suite.Env)
	if err != nil {
		return nil, err
	}
	commit, err := repo.Commit(ctx, name)
	if errors.Is(err, git.ErrUnknown) && repo.Shallow() {
		return nil, fmt.Errorf("%w, which is a shallow clone; get its history with git fetch --unshallow", err)
	} else if err != nil {
		return nil, err
	}
	prefix, err := repo.Prefix(cur.Suite.Dir)
	if err != nil {
		return nil, err
	}
	rev := &revision{
		Repo: repo, name: name, suite: path.Clean(prefix),
		blobs: map[string]string{}, links: map[string]string{}, modules: map[string]string{},
	}
	list, err := repo.Output(ctx, "ls-tree", "-r", "-z", "--full-tree", commit.Hash)
	for entry := range strings.SplitSeq(list, "\x00") {
		about, file, _ := strings.Cut(entry, "\t")
		switch fields := strings.Fields(about); {
		case len(fields) != 3:
		case fields[0] == "120000":
			rev.links[file] = fields[2]
		case fields[0] == "160000":
			rev.modules[file] = fields[2]
		default:
			rev.blobs[file] = fields[2]
		}
	}
	return rev, err
}

func (r *revision) path(name string) string { return path.Join(r.suite, name) }

// find returns the id of a file of the suite, or "". It follows the revision's links.
func (r *revision) find(ctx context.Context, name string) string {
	const maxLinks = 40
	at, rest := "", r.path(name)
	for hops := 0; rest != "" && hops < maxLinks; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		at = path.Join(at, part)
		if r.links[at] == "" {
			continue
		}
		target, ok := blob(ctx, r.Repo, r.links[at])
		if !ok || path.IsAbs(target) {
			return ""
		}
		at, rest, hops = "", path.Join(path.Dir(at), target, rest), hops+1
	}
	return r.blobs[at]
}

// movedModules has a sentence for each submodule that holds one of the named files,
// and has changed.
func (r *revision) movedModules(ctx context.Context, names []string) (untried []string) {
	for _, module := range slices.Sorted(maps.Keys(r.modules)) {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(r.path(name), module+"/") }) {
			continue
		}
		_, err := r.Output(ctx, "-C", module, "-c", "diff.autoRefreshIndex=false",
			"diff", "--quiet", "--no-ext-diff", r.modules[module], "--")
		if err != nil {
			const changed = "the submodule %s changed since %s, which --against cannot try; " +
				"record a baseline with its old commit checked out, and leave out --against"
			untried = append(untried, fmt.Sprintf(changed, module, r.name))
		}
	}
	return untried
}

// readSettings leaves settings as they are if the revision has no configuration.
func (r *revision) readSettings(ctx context.Context, cur Current, settings *config.Reviewer) error {
	text, ok := blob(ctx, r.Repo, r.find(ctx, config.FileName))
	if !ok {
		return nil
	}
	dir, remove, err := proc.TempDir(cur.Suite.Env)
	if err != nil {
		return err
	}
	defer func() { _ = remove() }()
	file, cfg := filepath.Join(dir, config.FileName), &config.Config{}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return err
	}
	if err := yamlfile.Read(file, cfg).Problems.Err(); err != nil {
		return errors.New(cur.Suite.Secrets.Text(strings.ReplaceAll(err.Error(), file, r.name+":"+config.FileName)))
	}
	if cfg.Reviewer != nil {
		cfg.Reviewers = map[string]*config.Reviewer{config.DefaultName: cfg.Reviewer}
	}
	for name, found := range cfg.Reviewers {
		if (name == cur.Name || len(cfg.Reviewers) == 1) && found != nil && found.Kind() != "" {
			*settings = *found
			return nil
		}
	}
	return fmt.Errorf("%s has no reviewer %q in %s; name a revision that does", config.FileName, cur.Name, r.name)
}

// deleted returns the revision's files that its settings name and that are gone.
func (r *revision) deleted(dir string, settings *config.Reviewer) (names []string) {
	var patterns []string
	for _, pattern := range settings.Watch {
		pattern = r.path(mirror.FileName(dir, pattern))
		patterns = append(patterns, pattern, path.Join(pattern, "**"))
	}
	named := map[string]bool{}
	module, _, _ := strings.Cut(settings.Python, ":")
	words := []string{strings.ReplaceAll(module, ".", "/") + ".py"}
	for _, c := range []config.Command{settings.Command, settings.GitHubBot} {
		words = slices.Concat(words, c.Args, strings.Fields(c.Shell))
	}
	for _, word := range words {
		named[r.path(strings.Trim(word, `"'`))] = true
	}
	for file := range r.blobs {
		matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }
		if !named[file] && !slices.ContainsFunc(patterns, matches) {
			continue
		}
		name, err := filepath.Rel(r.suite, file)
		if _, gone := os.Lstat(filepath.Join(r.Dir, file)); err == nil && os.IsNotExist(gone) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}
