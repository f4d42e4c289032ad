package mirror

import (
	"os"
	"path/filepath"
	"time"
)

// A file's access time tells whether a program has read it. Once set back, it is
// renewed by the next read even where the system saves on such updates.
var longAgo = time.Unix(1e9, 0)

// ForgetReads makes the named files count as unread.
func (m *Mirror) ForgetReads(names []string) {
	for _, name := range names {
		if path := m.real(name); m.pinned[path] {
			_ = os.Chtimes(m.at(path), longAgo, time.Time{}) // it then counts as read
		}
	}
}

// WasRead reports whether a file may have been read since ForgetReads. It means
// something only if the mirror SeesReads.
func (m *Mirror) WasRead(name string) bool { return wasRead(m.at(m.real(name))) }

// SeesReads reports whether the file system records reads.
func (m *Mirror) SeesReads() bool {
	probe := filepath.Join(m.root, ".probe")
	defer os.Remove(probe)
	if os.WriteFile(probe, []byte("x"), 0o600) != nil || os.Chtimes(probe, longAgo, time.Time{}) != nil ||
		wasRead(probe) {
		return false
	}
	_, err := os.ReadFile(probe)
	return err == nil && wasRead(probe)
}
