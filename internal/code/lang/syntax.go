package lang

// A syntax says how a language writes comments and strings.
type syntax struct {
	// lineComments start a comment that runs to the end of the line. The first is
	// the usual one.
	lineComments []string
	// spaced says that such a comment starts only at the start of a word.
	spaced bool
	// signVariables says that a sign after a dollar names a variable, as in $# and $'.
	signVariables bool
	// forms are tried in order, and before lineComments.
	forms []form
	// regexps says that slashes enclose a regular expression where a value may stand.
	regexps bool
	// docstrings says that a long string that stands alone is documentation.
	docstrings bool
	heredocs   bool
}

// A form is one way to write a string, or a comment that has an end mark.
type form struct {
	start, end string
	// match, if not nil, decides whether the form starts at line[i], once start has
	// been found there. It returns the form with the marks that the line uses.
	match func(f form, line string, i int) (form, bool)

	comment bool
	// long says that the form may run over several lines.
	long bool
	// raw says that a backslash escapes nothing, and doubled that the end mark stands
	// for itself when written twice.
	raw, doubled bool
	// nest, if not "", starts an inner level that needs an end mark of its own.
	nest string
	// hole, if not "", starts code within the string. It ends in the opening bracket.
	hole string
	// twoParts says that a second string follows at once, as in Perl's s/a/b/.
	twoParts bool
}

// blockComment returns the usual comment that has an end mark.
func (s *syntax) blockComment() (form, bool) {
	for _, f := range s.forms {
		if f.comment {
			return f, true
		}
	}
	return form{}, false
}

func quote(mark string) form     { return form{start: mark, end: mark} }
func longQuote(mark string) form { return form{start: mark, end: mark, long: true} }

func block(start, end string) form {
	return form{start: start, end: end, comment: true, long: true, raw: true}
}

func verbatim(start, end string) form { return form{start: start, end: end, long: true, raw: true} }

func (f form) withHole(hole string) form {
	f.hole = hole
	return f
}

func (f form) nested() form {
	f.nest = f.start
	return f
}

func (f form) withDoubling() form {
	f.doubled = true
	return f
}

func (f form) when(match func(form, string, int) (form, bool)) form {
	f.match = match
	return f
}

var (
	slashes, hash, dashes = []string{"//"}, []string{"#"}, []string{"--"}

	starComment = block("/*", "*/")
	tagComment  = block("<!--", "-->")
	double      = quote(`"`)
	single      = quote("'")
	character   = single.when(oneCharacter)
	// looseSingle is for languages in which words stand without quotes.
	looseSingle  = single.when(notInWord)
	tripleDouble = longQuote(`"""`)
	tripleSingle = longQuote("'''")
	template     = longQuote("`").withHole("${")
)

var (
	unknownSyntax = &syntax{lineComments: hash, spaced: true, forms: []form{double, looseSingle}}
	hashSyntax    = &syntax{lineComments: hash, spaced: true, forms: []form{double, looseSingle}}
	recipeSyntax  = &syntax{lineComments: hash, spaced: true, heredocs: true, forms: []form{double, looseSingle}}
	iniSyntax     = &syntax{lineComments: []string{";", "#"}, spaced: true, forms: []form{double}}
	jsonSyntax    = &syntax{forms: []form{double}}
	tomlSyntax    = &syntax{lineComments: hash, forms: []form{
		tripleDouble, verbatim("'''", "'''"), double, {start: "'", end: "'", raw: true},
	}}

	cSyntax = &syntax{lineComments: slashes, forms: []form{
		starComment, verbatim(`R"`, "").when(cppRaw), double, character,
	}}
	cSharpSyntax = &syntax{lineComments: slashes, forms: []form{
		starComment, verbatim(`"""`, `"""`), verbatim(`@"`, `"`).withDoubling(), verbatim(`@$"`, `"`).withDoubling(),
		form{start: `$"`, end: `"`, hole: "{"}.when(notTriple), double, character,
	}}
	goSyntax     = &syntax{lineComments: slashes, forms: []form{starComment, verbatim("`", "`"), double, single}}
	protoSyntax  = &syntax{lineComments: slashes, forms: []form{starComment, double, single}}
	javaSyntax   = &syntax{lineComments: slashes, forms: []form{starComment, tripleDouble, double, single}}
	groovySyntax = &syntax{lineComments: slashes, forms: []form{
		starComment, tripleDouble, tripleSingle, double.withHole("${"), single,
	}}
	kotlinSyntax = &syntax{lineComments: slashes, forms: []form{
		starComment.nested(), verbatim(`"""`, `"""`), double.withHole("${"), character,
	}}
	rustSyntax = &syntax{lineComments: slashes, forms: []form{
		starComment.nested(), verbatim("r", "").when(hashedRaw), longQuote(`"`), character,
	}}
	swiftSyntax = &syntax{lineComments: slashes, forms: []form{
		starComment.nested(), verbatim("#", "").when(hashedRaw), tripleDouble.withHole(`\(`), double.withHole(`\(`),
	}}
	javaScriptSyntax = &syntax{lineComments: slashes, regexps: true, forms: []form{
		starComment, template, double, single,
	}}
	componentSyntax = &syntax{lineComments: slashes, regexps: true, forms: []form{
		tagComment, starComment, template, double, looseSingle,
	}}
	phpSyntax = &syntax{lineComments: []string{"//", "#"}, heredocs: true, forms: []form{
		starComment, verbatim("?>", "<?"), longQuote(`"`), longQuote("'"),
	}}
	hclSyntax = &syntax{lineComments: []string{"#", "//"}, heredocs: true, forms: []form{
		starComment, double.withHole("${"),
	}}

	pythonSyntax = &syntax{lineComments: hash, docstrings: true, forms: []form{
		tripleDouble.when(pythonPrefix), tripleSingle.when(pythonPrefix),
		double.when(pythonPrefix), single.when(pythonPrefix),
	}}
	tripleQuoteSyntax = &syntax{lineComments: hash, forms: []form{tripleDouble, tripleSingle, double, looseSingle}}
	rSyntax           = &syntax{lineComments: hash, forms: []form{longQuote(`"`), longQuote("'")}}
	shellSyntax       = &syntax{lineComments: hash, spaced: true, heredocs: true, forms: []form{
		longQuote(`"`).withHole("$("), {start: "$'", end: "'", long: true}, verbatim("'", "'"),
	}}
	powerShellSyntax = &syntax{lineComments: hash, spaced: true, forms: []form{
		block("<#", "#>"), verbatim(`@"`, `"@`), verbatim("@'", "'@"), verbatim(`"`, `"`), verbatim("'", "'"),
	}}
	rubySyntax = &syntax{lineComments: hash, signVariables: true, regexps: true, heredocs: true, forms: []form{
		block("=begin", "=end").when(firstColumn), longQuote("%").when(rubyPercent),
		longQuote(`"`).withHole("#{"), longQuote("'"), quote("`"),
	}}
	perlSyntax = &syntax{lineComments: hash, signVariables: true, regexps: true, heredocs: true, forms: []form{
		block("=", "=cut").when(perlPod), block("__END__", "\x00").when(firstColumn),
		longQuote("").when(perlOperator), longQuote(`"`), longQuote("'"), quote("`"),
	}}

	sqlSyntax = &syntax{lineComments: dashes, forms: []form{starComment, longQuote("'").withDoubling(), double}}
	luaSyntax = &syntax{lineComments: dashes, forms: []form{
		block("--[", "]]").when(luaBrackets), verbatim("[", "]]").when(luaBrackets), double, single,
	}}
	haskellSyntax = &syntax{lineComments: dashes, forms: []form{
		block("{-", "-}").nested(), tripleDouble, double, character,
	}}
	lispSyntax    = &syntax{lineComments: []string{";"}, forms: []form{longQuote(`"`)}}
	percentSyntax = &syntax{lineComments: []string{"%"}, forms: []form{double}}

	cssSyntax  = &syntax{forms: []form{starComment, double, single}}
	scssSyntax = &syntax{lineComments: slashes, forms: []form{starComment, double, single}}
	tagSyntax  = &syntax{forms: []form{
		tagComment, verbatim("<script", "</script"), verbatim("<![CDATA[", "]]>"), {start: `"`, end: `"`, raw: true},
	}}
	markdownSyntax = &syntax{forms: []form{tagComment, verbatim("```", "```"), {start: "`", end: "`", raw: true}}}
)
