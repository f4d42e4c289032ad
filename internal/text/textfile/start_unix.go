//go:build unix

package textfile

import (
	"os"
	"syscall"
)

// readStart reads the first n bytes of a file into buf. Unless those are all, it
// returns the open file too. It avoids an os.File where it can, since that costs as
// much as reading a small file.
func readStart(path string, buf []byte) (n int, rest *os.File, err error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		rest, err = os.Open(path) // to retry an interrupted call, or for the usual error
		return 0, rest, err
	}
	for n < len(buf) {
		more, err := syscall.Read(fd, buf[n:])
		if err != nil {
			break // the os.File waits for a pipe, or meets the error again
		}
		if more == 0 {
			_ = syscall.Close(fd) // nothing was written
			return n, nil, nil
		}
		n += more
	}
	return n, os.NewFile(uintptr(fd), path), nil
}
