// Package benchmark makes fixtures of the labels of public code review
// benchmarks: Martian's golden comments and AACR-Bench.
package benchmark

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/mine/pull"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// A Case is one labelled pull request, in either format.
type Case struct {
	// Martian's fields.
	Title       string `json:"pr_title"`
	URL         string `json:"url"`
	OriginalURL string `json:"original_url"`
	Caveat      string `json:"az_comment"`
	// AACR-Bench's. The change runs from the two commits' merge base to Target.
	PullURL string `json:"githubPrUrl"`
	Source  string `json:"source_commit"`
	Target  string `json:"target_commit"`

	Comments []comment `json:"comments"`
}

type comment struct {
	// Martian's fields.
	Comment, Severity string
	// AACR-Bench's.
	Note, Path, Side, Category, Context string
	From                                int `json:"from_line"`
	To                                  int `json:"to_line"`
	// rejected says that the benchmark holds the comment to be wrong.
	rejected bool
}

func (c *Case) isAACR() bool { return c.PullURL != "" }

func (c *Case) address() string { return cmp.Or(c.PullURL, c.URL, c.OriginalURL) }

const maxFile = 256 << 20

// Read returns the cases in some files, or in the JSON files of some folders.
// Comments on one change are gathered into one case. Nothing in AACR-Bench's
// rejected comments sets them apart, so they are known by "negative" in the
// name of their file.
func Read(paths []string) ([]*Case, error) {
	var cases []*Case
	byChange := map[string]*Case{}
	files, err := expand(paths)
	if err != nil {
		return nil, err
	}
	for _, path := range files {
		found, err := readFile(path)
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			id := c.address() + " " + c.Source + " " + c.Target
			if first := byChange[id]; first != nil {
				first.Comments = append(first.Comments, c.Comments...)
			} else {
				byChange[id], cases = c, append(cases, c)
			}
		}
	}
	return cases, nil
}

func expand(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil { // a file, or an error that reading it will explain
			files = append(files, path)
			continue
		}
		before := len(files)
		for _, e := range entries {
			if !e.IsDir() && strings.EqualFold(filepath.Ext(e.Name()), ".json") {
				files = append(files, filepath.Join(path, e.Name()))
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s holds no .json file; name the benchmark's label files, or the folder that "+
				"they are in", path)
		}
	}
	return files, nil
}

func readFile(path string) ([]*Case, error) {
	const formats = "import reads Martian's golden comments and AACR-Bench's samples: JSON lists of pull requests " +
		"with their comments"
	text, err := textfile.Read(path, maxFile)
	if err != nil {
		return nil, err
	}
	var cases []*Case
	if err := json.Unmarshal([]byte(text), &cases); err != nil {
		offset, problem := 0, "this is not valid JSON"
		if e, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = int(e.Offset)
		} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset, problem = int(e.Offset), fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(e.Field, "this"), e.Value)
		}
		return nil, fmt.Errorf("%s:%d: %s; %s", path, 1+strings.Count(text[:min(offset, len(text))], "\n"), problem,
			formats)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s lists no pull request; %s", path, formats)
	}
	negative := strings.Contains(strings.ToLower(filepath.Base(path)), "negative")
	for i, c := range cases {
		if c == nil || c.address() == "" || c.Comments == nil {
			return nil, fmt.Errorf("%s: item %d lacks comments, or a url or githubPrUrl; %s", path, i+1, formats)
		}
		for k := range c.Comments {
			c.Comments[k].rejected = negative && c.isAACR()
		}
	}
	return cases, nil
}

// A page is what the address of a pull request or a commit tells.
type page struct {
	repo string
	// Either number or commit is set.
	number int
	commit string
}

func pageOf(address string) (page, bool) {
	if ref, err := pull.ParseURL(address); err == nil {
		return page{repo: ref.Repo, number: ref.Number}, true
	}
	before, commit, ok := strings.Cut(address, "/commit/")
	return page{repo: before[strings.LastIndexByte(before, '/')+1:], commit: commit}, ok
}
