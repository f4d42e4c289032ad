package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableStyles asks the console to act on escape codes, and reports whether it
// will.
func enableStyles(f *os.File) bool {
	var mode uint32
	handle := windows.Handle(f.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
