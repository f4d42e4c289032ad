package rank

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

var age = regexp.MustCompile(`^(\d{1,4})[ .](day|week|month|year)s?(?:[ .]ago)?$`)

// ParseSince reads a date, or an age such as "6 months ago". git's own reading is not
// used, because it takes any text that it does not know for the present.
func ParseSince(text string, now time.Time) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, "2006-01", "2006", time.RFC3339, time.DateTime} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	m := age.FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, fmt.Errorf("%q is not a date; write 2024-01-31, or an age such as \"6 months ago\"", text)
	}
	n, _ := strconv.Atoi(m[1]) // it has only digits
	switch m[2] {
	case "day":
		return now.AddDate(0, 0, -n), nil
	case "week":
		return now.AddDate(0, 0, -7*n), nil
	case "month":
		return now.AddDate(0, -n, 0), nil
	}
	return now.AddDate(-n, 0, 0), nil
}
