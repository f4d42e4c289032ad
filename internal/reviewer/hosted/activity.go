package hosted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/github"
)

// An activity is all that the bot has left on a pull request at one moment.
type activity struct {
	reviews, inline, comments []post
	checks                    []check
	// thumbsUp says that it reacted so to the pull request.
	thumbsUp bool
}

// A post is a review or a comment, with the names that GitHub gives to the fields.
type post struct {
	ID      int64       `json:"id,omitempty"`
	User    github.User `json:"user,omitzero"`
	Updated string      `json:"updated_at,omitempty"`
	// State is a review's.
	State string `json:"state,omitempty"`

	InReplyTo   int64  `json:"in_reply_to_id,omitempty"`
	Path        string `json:"path,omitempty"`
	SubjectType string `json:"subject_type,omitempty"`
	StartLine   int    `json:"start_line,omitempty"`
	StartSide   string `json:"start_side,omitempty"`
	Line        int    `json:"line,omitempty"`
	Side        string `json:"side,omitempty"`

	Body string `json:"body"`
}

// A check is a check run, or the latest commit status of one context.
type check struct {
	name string
	// conclusion is "" while it runs.
	conclusion string
	// title is a line, and report a longer text.
	title, report string
	annotations   []annotation
}

type annotation struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	Level     string `json:"annotation_level"`
	Title     string `json:"title,omitempty"`
	Message   string `json:"message"`
}

// A watcher reads one pull request again and again.
type watcher struct {
	client      *github.Client
	repo        github.Repo
	pull        int
	commit, bot string

	// others holds the logins of the other apps that were seen.
	others map[string]bool
	// noRuns and noStatuses say that the token may not read those checks.
	noRuns, noStatuses bool
}

func (w *watcher) isBot(u github.User) bool {
	if u.Is(w.bot) {
		return true
	}
	if u.Type == "Bot" {
		if w.others == nil {
			w.others = map[string]bool{}
		}
		w.others[u.Login] = true
	}
	return false
}

func (w *watcher) look(ctx context.Context) (a activity, err error) {
	// Checks come first, since a bot ends its check after it has posted.
	a.checks, err = w.checks(ctx)
	if err != nil {
		return a, err
	}
	for _, list := range []struct {
		path  string
		posts *[]post
	}{
		{"/pulls/%d/reviews", &a.reviews}, {"/pulls/%d/comments", &a.inline}, {"/issues/%d/comments", &a.comments},
	} {
		posts, err := github.List[post](ctx, w.client, w.repo.Path(list.path, w.pull))
		if err != nil {
			return a, err
		}
		*list.posts = slices.DeleteFunc(posts, func(p post) bool {
			return !w.isBot(p.User) || p.State == "PENDING" || p.InReplyTo != 0
		})
	}
	if codex.Is(w.bot) {
		path := w.repo.Path("/issues/%d/reactions?content=%%2B1", w.pull)
		reactions, err := github.List[post](ctx, w.client, path)
		if err != nil {
			return a, err
		}
		a.thumbsUp = slices.ContainsFunc(reactions, func(r post) bool { return w.isBot(r.User) })
	}
	return a, w.checkUntouched(ctx)
}

// codex is the one bot whose clean review can be a mere thumbs-up. From another, that
// may only say that it has started.
var codex = github.User{Login: "chatgpt-codex-connector[bot]"}

// checkUntouched makes sure that all that was read is about the fixture's change.
func (w *watcher) checkUntouched(ctx context.Context) error {
	var p pullRequest
	if err := w.client.Get(ctx, w.repo.Path("/pulls/%d", w.pull), &p); err != nil {
		return err
	}
	switch {
	case p.Head.SHA != w.commit:
		return errors.New("something pushed to the pull request, so the review is not of the fixture; " +
			"turn off automatic fixes and updates in the sandbox")
	case p.State != "open":
		return errors.New("something closed or merged the pull request before the bot had finished; " +
			"turn off automatic merges in the sandbox")
	}
	return nil
}

// checks passes over what the token may not read, as is so of check runs for a
// fine-grained token.
func (w *watcher) checks(ctx context.Context) ([]check, error) {
	var all []check
	for _, kind := range []struct {
		read   func(context.Context) ([]check, error)
		hidden *bool
	}{{w.checkRuns, &w.noRuns}, {w.statuses, &w.noStatuses}} {
		if *kind.hidden {
			continue
		}
		checks, err := kind.read(ctx)
		*kind.hidden = errors.Is(err, github.ErrForbidden)
		if err != nil && !*kind.hidden {
			return nil, err
		}
		all = append(all, checks...)
	}
	return all, nil
}

func (w *watcher) checkRuns(ctx context.Context) ([]check, error) {
	type run struct {
		ID                       int64
		Name, Status, Conclusion string
		App                      struct{ Slug string }
		Output                   struct {
			Title, Summary, Text string
			Annotations          int `json:"annotations_count"`
		}
	}
	runs, err := github.ListIn[run](ctx, w.client, w.repo.Path("/commits/%s/check-runs", w.commit), "check_runs")
	if err != nil {
		return nil, err
	}
	// A second run of one name takes the place of the first, as when a trigger restarts the bot.
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(b.ID, a.ID) })
	var checks []check
	for _, r := range runs {
		if !w.isBot(github.User{Login: r.App.Slug + "[bot]", Type: "Bot"}) || hasCheck(checks, r.Name) {
			continue
		}
		c := check{name: r.Name}
		if r.Status == "completed" {
			c.conclusion, c.title = r.Conclusion, r.Output.Title
			c.report = strings.TrimSpace(r.Output.Summary + "\n\n" + r.Output.Text)
		}
		if c.conclusion != "" && r.Output.Annotations > 0 {
			c.annotations, err = github.List[annotation](ctx, w.client, w.repo.Path("/check-runs/%d/annotations", r.ID))
			if err != nil {
				return nil, err
			}
		}
		checks = append(checks, c)
	}
	return checks, nil
}

func (w *watcher) statuses(ctx context.Context) ([]check, error) {
	newestFirst, err := github.List[struct {
		Context, State, Description string
		Creator                     github.User
	}](ctx, w.client, w.repo.Path("/commits/%s/statuses", w.commit))
	var checks []check
	for _, s := range newestFirst {
		if !w.isBot(s.Creator) || hasCheck(checks, s.Context) {
			continue
		}
		c := check{name: s.Context}
		if s.State != "pending" {
			c.conclusion, c.title = s.State, s.Description
		}
		checks = append(checks, c)
	}
	return checks, err
}

func hasCheck(checks []check, name string) bool {
	return slices.ContainsFunc(checks, func(c check) bool { return c.name == name })
}

func (w *watcher) notes() []string {
	if w.noRuns || w.noStatuses {
		return []string{"the token may not read all checks of the sandbox, so what they say was not seen"}
	}
	return nil
}

// explain says why there is no review yet. trouble is the error of the last look, if any.
func (w *watcher) explain(a activity, trouble error) string {
	s := a.status()
	var text string
	switch {
	case trouble != nil:
		text = trouble.Error()
	case s.phase == finished:
		text = w.bot + " had posted, but had not been quiet for long enough"
	case s.said != "":
		text = fmt.Sprintf("%s gave no finished review; its last word was: %s", w.bot, s.said)
	case len(w.others) > 0:
		others := strings.Join(slices.Sorted(maps.Keys(w.others)), ", ")
		text = fmt.Sprintf("nothing came from %s, only from %s; check the setting bot", w.bot, others)
	default:
		text = fmt.Sprintf("nothing came from %s, and silence is not a clean review; check that it is installed "+
			"there, and set trigger if it reviews only pull requests to the default branch", w.bot)
	}
	return strings.Join(append([]string{text}, w.notes()...), "; ")
}
