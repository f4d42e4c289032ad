package proc

import (
	"bytes"
	"os"
	"strconv"
)

// detached lists the program's processes that have left its group, as the tools
// of an agent and the children of timeout(1) do. They are found through their
// session or their parents.
func (g group) detached() []int {
	entries, _ := os.ReadDir("/proc")
	children := map[int][]int{}
	groupOf := map[int]group{}
	var family []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The line is: pid (any name) state parent group session ...
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 4 {
			continue
		}
		number := func(i int) int {
			n, _ := strconv.Atoi(string(fields[i]))
			return n
		}
		groupOf[pid] = group(number(2))
		if group(number(3)) == g {
			family = append(family, pid)
		} else {
			children[number(1)] = append(children[number(1)], pid)
		}
	}
	var detached []int
	for i := 0; i < len(family); i++ {
		pid := family[i]
		family = append(family, children[pid]...)
		if groupOf[pid] != g {
			detached = append(detached, pid)
		}
	}
	return detached
}
