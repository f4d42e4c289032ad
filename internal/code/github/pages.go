package github

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strconv"
	"strings"
)

const (
	// pageSize is the most that GitHub allows.
	pageSize = 100
	// maxPages ends a list that never does.
	maxPages = 1000
)

// List reads every page of a list.
func List[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	return ListIn[T](ctx, c, path, "")
}

// ListIn is List for pages that hold their items in a field, such as "check_runs".
func ListIn[T any](ctx context.Context, c *Client, path, field string) ([]T, error) {
	var all []T
	for item, err := range each[T](ctx, c, path, field) {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// Each yields the items of a list, and reads a page only when its items are due.
// An error is the last thing that it yields.
func Each[T any](ctx context.Context, c *Client, path string) iter.Seq2[T, error] {
	return each[T](ctx, c, path, "")
}

func each[T any](ctx context.Context, c *Client, path, field string) iter.Seq2[T, error] {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	return func(yield func(T, error) bool) {
		var none T
		next := c.address(path + separator + "per_page=" + strconv.Itoa(pageSize))
		for range maxPages {
			var items []T
			var err error
			next, err = c.page(ctx, next, field, &items)
			if err != nil {
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if next == "" {
				return
			}
		}
		yield(none, fmt.Errorf("%s: the list has more than %d pages", c.api, maxPages))
	}
}

// page reads one page into items, and returns the address of the next, or "".
func (c *Client) page(ctx context.Context, address, field string, items any) (next string, err error) {
	r, err := c.do(ctx, request{method: http.MethodGet, address: address, accept: AsJSON})
	if err != nil {
		return "", err
	}
	body := r.Body
	if field != "" {
		var fields map[string]json.RawMessage
		if err := c.decode(body, &fields); err != nil {
			return "", err
		}
		body = fields[field]
	}
	if err := c.decode(body, items); err != nil {
		return "", err
	}
	for link := range strings.SplitSeq(r.Header.Get("Link"), "<") {
		target, rel, _ := strings.Cut(link, ">")
		if !strings.Contains(rel, `rel="next"`) {
			continue
		}
		u, err := c.api.URL.Parse(target)
		if err != nil || !c.owns(u) {
			return "", fmt.Errorf("%s put the next page on another host, where requests are not sent", c.api)
		}
		return u.String(), nil
	}
	return "", nil
}
