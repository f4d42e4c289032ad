package syntax

import (
	"slices"
	"strings"
)

// A Span is a run of a file's tokens, from From up to but not including To. The
// zero Span is empty.
type Span struct {
	File     *File
	From, To int
}

// span cuts the range down to the tokens that the file has. A nil file has none.
func (f *File) span(from, to int) Span {
	if f == nil {
		return Span{}
	}
	from = min(max(from, 0), len(f.Tokens))
	return Span{f, from, min(max(from, to), len(f.Tokens))}
}

// Len returns the number of tokens.
func (s Span) Len() int { return s.To - s.From }

// At returns a token by its index in the span. The index may lie outside the
// span. Outside the file, the token is zero.
func (s Span) At(i int) Token {
	i += s.From
	if s.File != nil && i >= 0 && i < len(s.File.Tokens) {
		return s.File.Tokens[i]
	}
	return Token{}
}

// Prev returns the Norm of the token before the span.
func (s Span) Prev() string { return s.At(-1).Norm }

// Next returns the Norm of the token after the span.
func (s Span) Next() string { return s.At(s.Len()).Norm }

// Slice returns the tokens from i up to j, counted in the span.
func (s Span) Slice(i, j int) Span { return s.File.span(s.From+i, s.From+j) }

// Through returns the span from the start of s to the end of last.
func (s Span) Through(last Span) Span { return s.File.span(s.From, last.To) }

// After returns the part of s that follows other.
func (s Span) After(other Span) Span { return s.File.span(max(s.From, other.To), s.To) }

// Before returns the part of s that precedes other.
func (s Span) Before(other Span) Span { return s.File.span(s.From, min(s.To, other.From)) }

// Holds reports whether other lies within s.
func (s Span) Holds(other Span) bool { return s.From <= other.From && other.To <= s.To }

// Start returns the offset of the first byte.
func (s Span) Start() int { return s.At(0).Start }

// End returns the offset after the last byte.
func (s Span) End() int { return max(s.Start(), s.At(s.Len()-1).End()) }

// FirstLine returns the line on which the span starts.
func (s Span) FirstLine() int { return s.File.LineAt(s.Start()) }

// LastLine returns the line on which the span ends.
func (s Span) LastLine() int { return s.File.LineAt(max(s.Start(), s.End()-1)) }

// Text returns the source, with any comments between the tokens.
func (s Span) Text() string {
	if s.Len() == 0 {
		return ""
	}
	return s.File.Text[s.Start():s.End()]
}

// Name returns the text of the last token, which for a.b.c is c.
func (s Span) Name() string { return s.At(s.Len() - 1).Text }

// Equal reports whether two spans have the same tokens.
func (s Span) Equal(other Span) bool {
	return s.Len() == other.Len() && s.startsWith(other)
}

func (s Span) startsWith(other Span) bool {
	for i := range other.Len() {
		if i >= s.Len() || s.At(i).Text != other.At(i).Text {
			return false
		}
	}
	return true
}

// Has reports whether any token has one of the given Norms.
func (s Span) Has(norms ...string) bool {
	return s.Len() > 0 && slices.ContainsFunc(s.File.Tokens[s.From:s.To], func(t Token) bool {
		return slices.Contains(norms, t.Norm)
	})
}

// Uses returns each place in s that has the tokens of name, other than as a
// member of something else.
func (s Span) Uses(name Span) []Span {
	var uses []Span
	for i := 0; name.Len() > 0 && i+name.Len() <= s.Len(); i++ {
		if use := s.Slice(i, i+name.Len()); use.startsWith(name) && !isDot(use.Prev()) {
			uses = append(uses, use)
		}
	}
	return uses
}

func isDot(norm string) bool { return norm == "." || norm == "?." }

// skip returns the index after the token at i or, if that opens a bracket,
// after the bracket's end.
func (s Span) skip(i int) int { return max(i, s.At(i).partner-s.From) + 1 }

// Split cuts the span at each of the separators that stands outside brackets.
// It leaves out an empty last part.
func (s Span) Split(separators ...string) []Span {
	var parts []Span
	start := 0
	for i := 0; i < s.Len(); i = s.skip(i) {
		if slices.Contains(separators, s.At(i).Norm) {
			parts = append(parts, s.Slice(start, i))
			start = i + 1
		}
	}
	if start < s.Len() {
		parts = append(parts, s.Slice(start, s.Len()))
	}
	return parts
}

// A Call is a call of a function or method by its name.
type Call struct {
	Span Span
	// Callee is the name with the names before it, such as os.path.join. In
	// load().save(), that of the second call is only save.
	Callee Span
	Args   []Span
}

// Calls returns the calls that lie wholly in the span, in the order in which
// their arguments start.
func (s Span) Calls() []Call {
	var calls []Call
	for i := 1; i < s.Len(); i++ {
		if s.At(i).Norm != "(" || s.At(i-1).Kind != Name || s.skip(i) > s.Len() {
			continue
		}
		start := i - 1
		for start >= 2 && s.At(start-1).Norm == "." && s.At(start-2).Kind == Name {
			start -= 2
		}
		calls = append(calls, Call{s.Slice(start, s.skip(i)), s.Slice(start, i), s.Slice(i+1, s.skip(i)-1).Split(",")})
	}
	return calls
}

// Call returns the call that ends the span, if one does.
func (s Span) Call() (Call, bool) {
	for _, call := range s.Calls() {
		if call.Span.To == s.To {
			return call, true
		}
	}
	return Call{}, false
}

// String returns the source on one line, for a message.
func (s Span) String() string {
	var b strings.Builder
	for i := range s.Len() {
		if i > 0 && s.At(i-1).End() < s.At(i).Start {
			b.WriteByte(' ')
		}
		b.WriteString(s.At(i).Text)
	}
	return strings.Join(strings.Fields(b.String()), " ")
}
