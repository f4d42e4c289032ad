//go:build !linux

package baseline

import "errors"

func exchange(string, string) error { return errors.ErrUnsupported }

func flush(string) {}
