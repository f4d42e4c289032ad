//go:build !unix

package mirror

// Windows records reads up to an hour late, so there is no telling.
func wasRead(string) bool { return false }
