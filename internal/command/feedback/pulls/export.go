package pulls

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// SaveCommand saves the list that ReadExport reads.
const SaveCommand = "gh api --paginate 'repos/{owner}/{repo}/pulls/comments?per_page=100' > comments.json"

const maxExport = 1 << 30

// ReadExport reads a saved list of review comments: JSON objects, in any number of
// lists or in none. It returns their pull requests by number.
func ReadExport(path, bot string) ([]*Pull, error) {
	text, err := textfile.Read(path, maxExport)
	if err != nil {
		return nil, err
	}
	comments, err := parseExport(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save the comments with: %s", path, err, SaveCommand)
	}
	byPull, repository := map[int][]Comment{}, ""
	for _, c := range comments {
		name, number := pullOf(c)
		if number == 0 {
			return nil, fmt.Errorf("%s: comment %d has no pull_request_url; save the comments whole, with: %s",
				path, c.ID, SaveCommand)
		}
		repository = cmp.Or(repository, name)
		if name != "" && name != repository {
			return nil, fmt.Errorf("%s has comments of both %s and %s; save one file for each repository",
				path, repository, name)
		}
		byPull[number] = append(byPull[number], c)
	}
	var all []*Pull
	for _, number := range slices.Sorted(maps.Keys(byPull)) {
		all = append(all, &Pull{Number: number, Threads: threadsOf(byPull[number])})
	}
	countThumbs(all, bot)
	return all, nil
}

// parseExport returns each comment once, in its newest version, since pages can overlap.
func parseExport(text string) ([]Comment, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	byID := map[int64]Comment{}
	in := json.NewDecoder(strings.NewReader(text))
	for {
		start := len(text) - len(strings.TrimLeft(text[in.InputOffset():], " \t\r\n"))
		var value json.RawMessage
		err := in.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the JSON is cut off")
		}
		if err == nil {
			err = collect(value, byID)
		}
		if err != nil {
			return nil, fmt.Errorf("from line %d on: %w", 1+strings.Count(text[:start], "\n"), err)
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) }), nil
}

func collect(value json.RawMessage, byID map[int64]Comment) error {
	if bytes.HasPrefix(value, []byte("[")) {
		var items []json.RawMessage
		err := json.Unmarshal(value, &items)
		for i := 0; err == nil && i < len(items); i++ {
			err = collect(items[i], byID)
		}
		return err
	}
	var item struct {
		Comment
		// These hide the Comment's times, whose errors would name no field and end the decoding.
		RawCreated json.RawMessage `json:"created_at"`
		RawUpdated json.RawMessage `json:"updated_at"`
		// Message is what an error of the API has in place of all else.
		Message string
	}
	err := json.Unmarshal(value, &item)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("a comment's %s is a %s", strings.TrimPrefix(wrong.Field, "Comment."), wrong.Value)
	}
	err = cmp.Or(err, readTime("created_at", item.RawCreated, &item.Created),
		readTime("updated_at", item.RawUpdated, &item.Updated))
	switch {
	case item.ID == 0 && item.Message != "":
		return fmt.Errorf("GitHub's error %.100q stands in place of comments", item.Message)
	case item.ID == 0 || item.Path == "" && item.InReplyTo == 0:
		return errors.New("something is no review comment, since it lacks an id or a path")
	case err != nil:
		return fmt.Errorf("comment %d: %w", item.ID, err)
	}
	if !item.Updated.Before(byID[item.ID].Updated) {
		byID[item.ID] = item.Comment
	}
	return nil
}

// readTime leaves t as it is if the field is absent.
func readTime(field string, value json.RawMessage, t *time.Time) error {
	if value != nil && t.UnmarshalJSON(value) != nil {
		return fmt.Errorf("%s is %.60s, and not a time such as 2025-01-31T09:30:00Z", field, value)
	}
	return nil
}

var pullAddress = regexp.MustCompile(`(?:([^/]+/[^/]+)/)?pulls?/(\d+)(?:[/#][^/]*)?$`)

// pullOf returns the repository and the number of a comment's pull request, or 0.
func pullOf(c Comment) (repository string, number int) {
	parts := pullAddress.FindStringSubmatch(cmp.Or(c.PullURL, c.URL))
	if parts == nil {
		return "", 0
	}
	number, _ = strconv.Atoi(parts[2]) // at worst too large, and so in no clone
	return strings.ToLower(parts[1]), number
}

// countThumbs turns the counts of reactions into thumbs. Some bots put both thumbs on
// each of their comments, for people to click. That shows as a pair on nearly all of
// them, and such pairs are left out.
func countThumbs(all []*Pull, bot string) {
	var own []*Thread
	paired := 0
	for _, p := range all {
		for i := range p.Threads {
			t := &p.Threads[i]
			if !t.Comment.User.Is(bot) {
				continue
			}
			p.Reviewed = true
			own = append(own, t)
			if t.Comment.Reactions.Up > 0 && t.Comment.Reactions.Down > 0 {
				paired++
			}
		}
	}
	botReacts := paired >= 3 && paired*10 >= len(own)*8
	for _, t := range own {
		up, down := t.Comment.Reactions.Up, t.Comment.Reactions.Down
		if botReacts && up > 0 && down > 0 {
			up, down = up-1, down-1
		}
		if up > 0 {
			t.Thumbs = append(t.Thumbs, Thumb{Up: true})
		}
		if down > 0 {
			t.Thumbs = append(t.Thumbs, Thumb{})
		}
	}
}
