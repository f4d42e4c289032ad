//go:build !unix

package textfile

import "os"

// readStart leaves all of the file to its caller.
func readStart(path string, _ []byte) (n int, rest *os.File, err error) {
	rest, err = os.Open(path)
	return 0, rest, err
}
