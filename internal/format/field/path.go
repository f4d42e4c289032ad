package field

import (
	"strings"
	"sync"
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
	if known.extensions[ext] {
		return true
	}
	plausible := ext != "" && len(ext) <= 10 && !known.domains[ext] && !strings.ContainsFunc(ext, func(r rune) bool {
		return r < 'a' || r > 'z'
	})
	return plausible && (hasLine || base != word && len(ext) <= 5)
}

type fileWords struct{ extensions, names, products, domains map[string]bool }

var files = sync.OnceValue(func() fileWords {
	return fileWords{
		extensions: Set(`
			py pyi ipynb js jsx mjs cjs ts tsx mts vue svelte go rs java kt kts scala groovy gradle rb erb rake php cs
			fs vb swift mm c h cc cpp cxx hpp dart ex exs erl hs clj lua pl R jl zig sol sh bash zsh ps1 bat sql tf
			tfvars hcl yaml yml json toml ini cfg xml html htm css scss sass hbs md mdx rst txt proto graphql prisma
			cmake`),
		names: Set(`
			Dockerfile Containerfile Makefile Jenkinsfile Gemfile Rakefile Procfile Vagrantfile CODEOWNERS go.mod
			go.sum .env .gitignore .dockerignore .npmrc .htaccess`),
		products: Set(`node.js next.js nuxt.js vue.js react.js express.js three.js d3.js chart.js ember.js
			res.json req.json resp.json response.json request.json`),
		domains: Set(`com org net io dev local internal svc`),
	}
})
