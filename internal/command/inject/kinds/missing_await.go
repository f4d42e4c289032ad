package kinds

import (
	"regexp"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// knownAsync matches the calls that any reviewer knows to be asynchronous.
var knownAsync = regexp.MustCompile(`^(fetch|asyncio\.(sleep|wait_for|wait)|(anyio|trio)\.sleep|` +
	`Promise\.all(Settled)?|crypto\.subtle\.\w+|.*\.(aclose|aread|arrayBuffer))$`)

// missingAwait drops the await from a call that the diff shows to be asynchronous.
func missingAwait(c *Change, s *syntax.Stmt) *Defect {
	name, value := assignment(s)
	if name.Len() == 0 {
		value = s.Head
	}
	m := value.Match("await *call")
	if m == nil || !s.Func.Async || s.Block.Len() > 0 {
		return nil
	}
	call, ok := m["call"].Call()
	if !ok || call.Span != m["call"] {
		return nil
	}
	proof := c.asyncProof(s, call)
	if proof.Len() == 0 {
		return nil
	}
	edits := cutUpTo(value, call.Span)
	missing := "Missing await on " + call.Callee.String() + "()" + inFunc(s)
	if name.Len() == 0 && c.file.Is(lang.Python) {
		return defect(s.Head, edits, "%s. The coroutine is created but never awaited, so it never runs.", missing).
			provedBy(proof)
	}
	// Nothing may be waiting for a function literal, or for its failure.
	if name.Len() == 0 && s.Func.Name != "" && len(s.After) > 0 && s.After[0].Head.Len() > 1 {
		return defect(s.Head, edits, "%s. The code after it runs without waiting for the promise, "+
			"and a rejection does not reach this function.", missing).provedBy(proof, s.After[0].Head)
	}
	// TypeScript does not compile the use of a promise as its value.
	use := dereference(s.Rest(), name)
	if use.Len() == 0 || c.file.Is(lang.TypeScript) || use.Has("then", "catch", "finally") {
		return nil
	}
	pending := "promise"
	if c.file.Is(lang.Python) {
		pending = "coroutine"
	}
	return defect(s.Head, edits, "%s. %s holds a %s and not its result, so %s fails.", missing, name, pending, use).
		alsoAt(use).provedBy(proof)
}

// asyncProof returns code in the diff that shows a call to be asynchronous: its
// well-known name, its definition, or another await of it.
func (c *Change) asyncProof(s *syntax.Stmt, call syntax.Call) syntax.Span {
	if knownAsync.MatchString(call.Callee.Text()) {
		return call.Callee
	}
	if fn := c.definition(s, call); fn != nil && fn.Async {
		return fn.Span.Before(fn.Block)
	}
	same := func(m syntax.Match) bool { return m["f"].Equal(call.Callee) }
	return c.elsewhere(s.Span, same, "await $f (")[""]
}
