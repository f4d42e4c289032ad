//go:build !linux

package proc

// detached finds nothing. A Windows job holds every descendant, and the other
// systems have no /proc to search.
func (group) detached() []int { return nil }
