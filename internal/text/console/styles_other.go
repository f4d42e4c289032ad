//go:build !windows

package console

import "os"

func enableStyles(*os.File) bool { return true }
