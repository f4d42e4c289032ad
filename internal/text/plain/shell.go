package plain

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Command returns a reviewtest command for the user to copy, for the suite in dir.
// Arguments that are no flags come last, and through Operands.
func Command(dir, verb string, args ...string) string {
	words := []string{"reviewtest", verb}
	if filepath.Clean(dir) != "." {
		words = append(words, "-C", dir)
	}
	words = append(words, args...)
	for i, word := range words {
		words[i] = Shell(word)
	}
	return strings.Join(words, " ")
}

// Operands returns the names for the end of a command, after "--" if one of them would
// be read as a flag.
func Operands(names ...string) []string {
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") }) {
		return append([]string{"--"}, names...)
	}
	return names
}

// Shell quotes s, if need be, as one word of a command to copy.
func Shell(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@+,", r)
	}
	switch {
	case Line("."+s+".") != "."+s+".":
		return escaped(s) // printing would change it, and so name something else
	case s != "" && !strings.ContainsFunc(s, special):
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// escaped quotes s in the form $'a\011b', which holds only visible ASCII characters.
func escaped(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if c <= ' ' || c > '~' || strings.IndexByte(`'\#`, c) >= 0 {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}
