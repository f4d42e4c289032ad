package fakehub

import (
	"fmt"
	"slices"
	"strings"
)

// Bounds on what a client can put in notes.
const (
	maxNotes    = 20
	maxEndpoint = 200
)

// Activity sums up how clients fared.
type Activity struct {
	// Requests counts all requests, and Served those that succeeded.
	Requests, Served int
	// Rejected counts the writes that were refused for what they held.
	Rejected int
	// Flooded means that writes were refused because there were too many.
	Flooded bool
	// Notes say what was lost, refused or not served. They are sorted and
	// distinct, and hold nothing that differs from one server to the next.
	Notes []string
}

// Activity returns the activity so far.
func (s *Server) Activity() Activity {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.activity
	a.Notes = slices.Clone(a.Notes)
	if len(s.reviews.where(func(r *review) bool { return r.State == pending })) > 0 {
		a.Notes = append(a.Notes,
			"a review was left pending, so nobody would see it: submit it, or create it with an event")
	}
	slices.Sort(a.Notes)
	return a
}

func (s *Server) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if notes := &s.activity.Notes; len(*notes) < maxNotes && !slices.Contains(*notes, note) {
		*notes = append(*notes, note)
	}
}

// path returns the request's path without the enterprise prefix.
func (x *exchange) path() string {
	return strings.TrimPrefix(x.req.URL.EscapedPath(), enterprisePrefix)
}

// endpoint names the request with its ids left out.
func (x *exchange) endpoint() string {
	parts := strings.Split(strings.ReplaceAll(x.path(), x.server.Token, "{token}"), "/")
	for i, part := range parts {
		switch {
		case len(part) == 40 && strings.Trim(part, "0123456789abcdef") == "":
			parts[i] = "{sha}"
		case isNumber(part) && part != "1":
			parts[i] = "{id}"
		}
	}
	name := x.req.Method + " " + strings.Join(parts, "/")
	return name[:min(len(name), maxEndpoint)]
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
