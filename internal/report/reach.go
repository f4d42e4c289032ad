package report

import (
	"math"
	"strconv"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Reach says what drop in recall the gate would catch in a category, a tag or the
// suite, about four times in five. Its JSON names are public.
type Reach struct {
	Scope    gate.Scope `json:"scope"`
	Name     string     `json:"name"`
	Fixtures int        `json:"fixtures"`
	// Drop is a share of recall. It is nil if not even a total loss would be caught.
	Drop *float64 `json:"drop"`
	// MoreFixtures is how many more would catch a drop of 20 points. It is nil if no
	// number would.
	MoreFixtures *int `json:"more_fixtures"`
	// Gated is false where gate.scopes keeps a loss from failing a run. Assumed says that
	// a typical reviewer stood in for a missing baseline.
	Gated   bool `json:"gated"`
	Assumed bool `json:"assumed,omitempty"`
}

// ReachHead names the columns of ReachRows.
var ReachHead = []string{"category or #tag", "fixtures", "drop that is caught", "more fixtures to catch 20 points"}

// ReachRows returns a table's rows, with the suite last.
func ReachRows(all []Reach) (rows []console.Row) {
	for i, r := range all {
		if i >= listedGroups && r.Scope != gate.ScopeSuite {
			continue
		}
		name := plain.Clip(title(r.Scope, r.Name), 40)
		row := console.Row{Cells: []string{name, strconv.Itoa(r.Fixtures), "too few", "-"}}
		switch {
		case !r.Gated:
			row.Cells[2] = "not gated"
		case r.Drop != nil:
			row.Cells[2] = plain.Count(max(1, int(math.RoundToEven(100**r.Drop))), "point")
		case r.MoreFixtures == nil:
			row.Cells[2] = "too little to lose"
		}
		if r.MoreFixtures != nil && r.Gated {
			row.Cells[3] = strconv.Itoa(*r.MoreFixtures)
		}
		rows = append(rows, row)
	}
	return rows
}
