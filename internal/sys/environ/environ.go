// Package environ carries a process environment as a value, so that no library
// code reads the real one.
package environ

import (
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Env is a list of NAME=value pairs, as os.Environ returns. The last pair for a
// name wins.
type Env []string

// Get returns the value of name, or "".
func (e Env) Get(name string) string {
	for _, pair := range slices.Backward(e) {
		k, v, _ := strings.Cut(pair, "=")
		if k == name || runtime.GOOS == "windows" && strings.EqualFold(k, name) {
			return v
		}
	}
	return ""
}

var reference = regexp.MustCompile(`\$\{[A-Za-z_][A-Za-z0-9_]*\}`)

// Expand replaces each ${NAME} in s with its value. A bare $ stays as it is.
func (e Env) Expand(s string) string {
	return reference.ReplaceAllStringFunc(s, func(ref string) string {
		return e.Get(ref[2 : len(ref)-1])
	})
}

// References returns the names that Expand would look up in s.
func References(s string) []string {
	names := reference.FindAllString(s, -1)
	for i, ref := range names {
		names[i] = ref[2 : len(ref)-1]
	}
	return names
}

// With returns a copy of e, never nil, that also has vars, their values
// expanded against e.
func (e Env) With(vars map[string]string) Env {
	out := append(make(Env, 0, len(e)+len(vars)), e...)
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		out = append(out, name+"="+e.Expand(vars[name]))
	}
	return out
}
