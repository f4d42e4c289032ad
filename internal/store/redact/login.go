package redact

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// This file finds a user's name and password where they are written as one pair.

var (
	userInfo = regexp.MustCompile(`://([^\s/?#"']+)@|://([^\s/?#"'@:\[]*:([^\s"'@]+))@`)
	// port tells host:8080/a@b from a password that has an unescaped /, ? or #.
	port       = regexp.MustCompile(`^(\d{1,5}|\$\w+|\$?\{[^}]*\}|%[sd])[/?#,;]`)
	userOption = regexp.MustCompile(`(?:^|[\s"'])(?:-u|(?:-[A-Za-z]{0,5}[uU]|--(?:[\w-]+-)?(?:user|auth))[ \t=]+)` +
		`(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"';&|()<>=][^\s"';&|()<>]*))`)
	userName = regexp.MustCompile(`^(\$\{\w+\}|[\w.@+\\$-]*)$`)
)

// A login is "user:password", or a key that stands in the user's place.
type login string

// logins returns the logins in the URLs of a text, and after options such as curl's -u.
func logins(text string) (all []login) {
	for _, m := range userInfo.FindAllStringSubmatch(text, -1) {
		if !port.MatchString(m[3]) {
			all = append(all, login(cmp.Or(m[1], m[2])))
		}
	}
	isCurl := strings.Contains(text, "curl ")
	for _, m := range userOption.FindAllStringSubmatch(text, -1) {
		if value := cmp.Or(m[1], m[2], m[3]); isLogin(value, isCurl) {
			all = append(all, login(value))
		}
	}
	return all
}

// isLogin tells a login from what other programs take after the same options: an address,
// a user and a group, or a module and a function. Curl takes none of those.
func isLogin(value string, isCurl bool) bool {
	user, password, paired := strings.Cut(value, ":")
	if !paired || !userName.MatchString(user) || strings.HasPrefix(password, "$(") ||
		strings.HasPrefix(password, "//") {
		return false
	}
	if password == "" {
		return looksGenerated(user)
	}
	return isCurl || !number.MatchString(user) && !port.MatchString(password) && !isIdentifier(password)
}

// secrets returns what is secret of l, as it is written.
func (l login) secrets() []string {
	user, password, _ := strings.Cut(string(l), ":")
	secrets := []string{password}
	if password == "" || looksGenerated(user) {
		secrets = append(secrets, user)
	}
	// A client that takes the start of the password for a port quotes it in its error.
	if end := strings.IndexAny(password, "/?#"); end > 0 && isKeyLike(password[:end]) {
		secrets = append(secrets, password[:end])
	}
	return slices.DeleteFunc(secrets, isNoSecret)
}

// header returns l as a client sends it after "Basic", or "" if it is too short to be told from a word.
func (l login) header() string {
	pair, err := url.PathUnescape(string(l))
	if err != nil {
		pair = string(l)
	}
	if !strings.Contains(pair, ":") || len(pair) < 8 {
		return ""
	}
	return base64.RawStdEncoding.EncodeToString([]byte(pair))
}
