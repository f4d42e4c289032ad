package field

import (
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// isPath tells a file's name from an attribute such as user.name. An extension
// that is not known needs a folder before it or a line after it.
func isPath(word string, hasLine bool) bool {
	known, base := files(), baseName(word)
	if known.names[base] {
		return true
	}
	dot := strings.LastIndexByte(base, '.')
	if dot <= 0 || known.products[strings.ToLower(word)] {
		return false
	}
	ext := base[dot+1:]
	isLowerCase := !hasCapital(ext) || ext == "R" // in Go, x.C is a field
	if isLowerCase && !known.attributes[ext] && lang.Of("x."+ext).Kind() != lang.Other {
		return true
	}
	plausible := ext != "" && len(ext) <= 10 && !known.domains[ext] && !strings.ContainsFunc(ext, func(r rune) bool {
		return r < 'a' || r > 'z'
	})
	return plausible && (hasLine || base != word && len(ext) <= 5)
}

type fileWords struct {
	attributes map[string]bool // extensions that more often name an attribute, as in process.env
	names      map[string]bool // whole names, whose case tells them from ordinary words
	products   map[string]bool // what only looks like a file's name
	domains    map[string]bool
}

var files = sync.OnceValue(func() fileWords {
	return fileWords{
		attributes: Set(`cmd conf el env less m man pod properties r y`),
		names: Set(`
			Dockerfile Containerfile Makefile Jenkinsfile Gemfile Rakefile Procfile Vagrantfile CODEOWNERS go.mod
			go.sum .env .gitignore .dockerignore .npmrc .htaccess`),
		products: Set(`node.js next.js nuxt.js vue.js react.js express.js three.js d3.js chart.js ember.js
			res.json req.json resp.json response.json request.json`),
		domains: Set(`com org net io dev local internal svc`),
	}
})
