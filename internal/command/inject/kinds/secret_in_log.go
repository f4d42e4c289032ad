package kinds

import (
	"regexp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

var (
	secretName = regexp.MustCompile(`(?i)^(?:(?:new|old|raw|plain|db|user)_?)?passw(?:or)?d$|` +
		`^(?:\w+_?)?secret(?:_?key)?$|^(?:api|private)_?key$|^(?:access|auth|refresh|bearer|api|session)_?token$`)
	notSecret = regexp.MustCompile(`(?i)^(?:is|has|use|with|no|show|hide)`)
	logCall   = regexp.MustCompile(`(?:^|\.)(?i:_?s?log|_?logger|logging|console)\.` +
		`(?i:log|print(?:f|ln)?|debugf?|infof?|warn(?:f|ing)?|errorf?)$`)
)

// secretInLog adds a password or key that is in scope to a line of the log.
func secretInLog(c *Change, s *syntax.Stmt) *Defect {
	m := s.Head.Match("$log ( *args )")
	if m == nil || !logCall.MatchString(m["log"].Text()) || m["args"].Has("...", "*", "**", "=") {
		return nil
	}
	secret := secretInScope(s)
	args := m["args"].Split(",")
	message, plain := args[0].At(0).Literal()
	if secret.Len() == 0 || len(s.Head.Uses(secret)) > 0 || !plain || s.Head.FirstLine() != s.Head.LastLine() {
		return nil
	}
	// Under a test of the secret, it may be empty.
	for outer := s.Parent; outer != nil; outer = outer.Parent {
		if len(outer.Head.Uses(secret)) > 0 {
			return nil
		}
	}
	name, last := secret.Text(), args[len(args)-1]
	label := " " + strings.ToLower(secret.Name()) + "="
	quote := args[0].At(0).Text[:1]
	extend := func(text string) []edit {
		end := args[0].Start() + 1 + len(strings.TrimSuffix(message, `\n`))
		return []edit{{end, end, text}}
	}
	var edits []edit
	switch method := m["log"].Name(); {
	case c.file.Is(lang.Java):
		edits = insertAfter(args[0], ` + "`+label+`" + `+name)
	case args[0].Len() > 1:
	case c.file.Is(lang.Python) && (len(args) > 1 || !strings.Contains(message, "%")):
		edits = all(extend(label+"%s"), insertAfter(last, ", "+name))
	case c.file.Is(lang.Go) && strings.HasSuffix(method, "f"):
		edits = all(extend(label+"%v"), insertAfter(last, ", "+name))
	case c.file.Is(lang.Go) && (m["log"].Has("slog") || strings.HasPrefix(method, "Print")), m["log"].Has("console"):
		edits = insertAfter(last, ", "+quote+strings.Trim(label, " =")+quote+", "+name)
	}
	return defect(s.Head, edits, "The secret %s is written to the log in plain text by %s()%s. "+
		"Anyone who can read the logs gets the credential.", secret, m["log"], inFunc(s))
}

// secretInScope returns a parameter, or a variable of a block around s, that holds
// a secret by its name. Otherwise the span is empty.
func secretInScope(s *syntax.Stmt) syntax.Span {
	isSecret := func(name string) bool { return secretName.MatchString(name) && !notSecret.MatchString(name) }
	for _, p := range s.Func.Params {
		for _, m := range p.Span.Find("$name") {
			if m["name"].Text() == p.Name && isSecret(p.Name) {
				return m["name"]
			}
		}
	}
	for ; s != nil; s = s.Parent {
		for _, earlier := range s.Before {
			if name, _ := assignment(earlier); name.Len() > 0 && isSecret(name.Name()) {
				return name
			}
		}
	}
	return syntax.Span{}
}
