//go:build !linux

package proc

// strays finds nothing. A Windows job holds every descendant, and the other
// systems have no /proc to search.
func (group) strays() []int { return nil }
