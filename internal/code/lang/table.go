package lang

import (
	"strings"
	"sync"
)

// An entry describes one language.
type entry struct {
	language Language
	kind     Kind
	// syntax is nil if it is not known.
	syntax *syntax
	// names lists, in lower case, whole names, "*.extension" and "stem.*". They are
	// tried in that order.
	names string
}

var table = []entry{
	{C, Program, cSyntax, "*.c *.h"},
	{CPP, Program, cSyntax, "*.cc *.cpp *.cxx *.hh *.hpp *.hxx *.inl *.ipp *.tcc *.ino"},
	{CSharp, Program, cSharpSyntax, "*.cs"},
	{Coffee, Program, tripleQuoteSyntax, "*.coffee"},
	{Go, Program, goSyntax, "*.go"},
	{Groovy, Program, groovySyntax, "*.groovy *.gradle jenkinsfile"},
	{Java, Program, javaSyntax, "*.java"},
	{JavaScript, Program, javaScriptSyntax, "*.js *.jsx *.mjs *.cjs"},
	{Kotlin, Program, kotlinSyntax, "*.kt *.kts"},
	{PHP, Program, phpSyntax, "*.php *.phtml"},
	{Python, Program, pythonSyntax, "*.py *.pyi *.pyx"},
	{Ruby, Program, rubySyntax, "*.rb *.rake *.gemspec gemfile rakefile"},
	{Rust, Program, rustSyntax, "*.rs"},
	{SQL, Program, sqlSyntax, "*.sql"},
	{Scala, Program, kotlinSyntax, "*.scala"},
	{Shell, Program, shellSyntax, "*.sh *.bash *.zsh"},
	{Svelte, Program, componentSyntax, "*.svelte"},
	{TypeScript, Program, javaScriptSyntax, "*.ts *.tsx *.mts *.cts"},
	{Vue, Program, componentSyntax, "*.vue"},
	{"Batchfile", Program, nil, "*.bat *.cmd"},
	{"CMake", Program, hashSyntax, "*.cmake cmakelists.txt"},
	{"Clojure", Program, lispSyntax, "*.clj"},
	{"Common Lisp", Program, lispSyntax, "*.lisp"},
	{"Cuda", Program, cSyntax, "*.cu"},
	{"Dart", Program, groovySyntax, "*.dart"},
	{"Device Tree", Program, cSyntax, "*.dts *.dtsi"},
	{"Elixir", Program, tripleQuoteSyntax, "*.ex *.exs"},
	{"Elm", Program, haskellSyntax, "*.elm"},
	{"Emacs Lisp", Program, lispSyntax, "*.el"},
	{"Erlang", Program, percentSyntax, "*.erl"},
	{"F#", Program, nil, "*.fs"},
	{"GLSL", Program, cSyntax, "*.glsl"},
	{"HCL", Program, hclSyntax, "*.tf *.tfvars *.hcl"},
	{"HLSL", Program, cSyntax, "*.hlsl"},
	{"Haskell", Program, haskellSyntax, "*.hs"},
	{"Julia", Program, tripleQuoteSyntax, "*.jl"},
	{"Lua", Program, luaSyntax, "*.lua"},
	{"Nix", Program, hashSyntax, "*.nix"},
	{"Objective-C", Program, cSyntax, "*.m *.mm"},
	{"Perl", Program, perlSyntax, "*.pl *.pm"},
	{"PowerShell", Program, powerShellSyntax, "*.ps1"},
	{"Protocol Buffer", Program, protoSyntax, "*.proto"},
	{"R", Program, rSyntax, "*.r"},
	{"Solidity", Program, protoSyntax, "*.sol"},
	{Starlark, Program, pythonSyntax, "*.bzl"},
	{"Swift", Program, swiftSyntax, "*.swift"},
	{"Tcl", Program, hashSyntax, "*.tcl"},
	{"Visual Basic .NET", Program, nil, "*.vb"},
	{"Yacc", Program, cSyntax, "*.y"},
	{"Zig", Program, cSyntax, "*.zig"},

	{Dockerfile, Settings, recipeSyntax, "dockerfile dockerfile.* *.dockerfile"},
	{Dockerfile, Settings, recipeSyntax, "containerfile containerfile.* *.containerfile"},
	{Dotenv, Settings, hashSyntax, "*.env .env.*"},
	{INI, Settings, iniSyntax, "*.ini"},
	{Properties, Settings, hashSyntax, "*.properties *.cfg *.conf"},
	{TOML, Settings, tomlSyntax, "*.toml"},
	{YAML, Settings, recipeSyntax, "*.yml *.yaml"},
	{"GraphQL", Settings, tripleQuoteSyntax, "*.graphql"},
	{"Ignore List", Settings, hashSyntax, "*.gitignore *.dockerignore"},
	{"JSON", Settings, jsonSyntax, "*.json"},
	{"JSON with Comments", Settings, protoSyntax, "*.jsonc"},
	{"Jupyter Notebook", Settings, jsonSyntax, "*.ipynb"},
	{"Makefile", Settings, hashSyntax, "makefile *.mk"},
	{"Prisma", Settings, protoSyntax, "*.prisma"},

	{ERB, Markup, tagSyntax, "*.erb"},
	{HTML, Markup, tagSyntax, "*.html *.htm *.jsp *.cshtml *.ejs *.hbs *.twig *.jinja"},
	{SVG, Markup, tagSyntax, "*.svg"},
	{"XML", Markup, tagSyntax, "*.xml *.xaml *.csproj"},

	{CSS, Style, cssSyntax, "*.css"},
	{"Less", Style, scssSyntax, "*.less"},
	{"SCSS", Style, scssSyntax, "*.scss"},
	{"Sass", Style, scssSyntax, "*.sass"},

	{Markdown, Prose, markdownSyntax, "*.md *.markdown"},
	{Text, Prose, nil, "*.txt"},
	{"AsciiDoc", Prose, nil, "*.adoc"},
	{"Gettext Catalog", Prose, nil, "*.po"},
	{"MDX", Prose, nil, "*.mdx"},
	{"Pod", Prose, nil, "*.pod"},
	{"RDoc", Prose, nil, "*.rdoc"},
	{"Roff", Prose, nil, "*.man"},
	{"TeX", Prose, percentSyntax, "*.tex"},
	{"Texinfo", Prose, nil, "*.texi"},
	{"reStructuredText", Prose, nil, "*.rst"},

	{"Diff", Other, nil, "*.diff *.patch"},
	{"Lock File", Other, nil, "*.lock *.sum"},
}

type indexes struct {
	byName     map[string]Language
	byLanguage map[Language]entry
}

var index = sync.OnceValue(func() indexes {
	x := indexes{map[string]Language{}, map[Language]entry{}}
	for _, e := range table {
		x.byLanguage[e.language] = e
		for name := range strings.FieldsSeq(e.names) {
			x.byName[name] = e.language
		}
	}
	return x
})
