//go:build unix

package mirror

import "golang.org/x/sys/unix"

func wasRead(path string) bool {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return false
	}
	seconds, _ := stat.Atim.Unix()
	return seconds != longAgo.Unix()
}
