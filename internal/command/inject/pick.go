package inject

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// A picker hands out candidates so that they spread over kinds and files, with at
// most one defect for each commit.
type picker struct {
	seed int64
	// pool holds the candidates of each kind, in an order that the seed decides.
	pool map[string][]*candidate
	used *usage
}

// fill replaces the candidates on offer.
func (p *picker) fill(candidates []*candidate) {
	rank := map[*candidate][]byte{}
	p.pool = map[string][]*candidate{}
	for _, k := range candidates {
		sum := sha256.Sum256(fmt.Append(nil, p.seed, k.commit.Hash, k.file.NewPath, k.kind, k.index))
		rank[k] = sum[:]
		p.pool[k.kind] = append(p.pool[k.kind], k)
	}
	for _, list := range p.pool {
		slices.SortFunc(list, func(a, b *candidate) int { return bytes.Compare(rank[a], rank[b]) })
	}
}

// next takes a candidate out of the pool, or returns nil if none is left. It is of
// the kind that the suite has least of. Among those, a rare kind goes first, before
// a common one takes its commit.
func (p *picker) next() *candidate {
	for kind, list := range p.pool {
		p.pool[kind] = slices.DeleteFunc(list, func(k *candidate) bool {
			return p.used.commits[k.commit.Hash] || p.used.ids[k.id]
		})
		if len(p.pool[kind]) == 0 {
			delete(p.pool, kind)
		}
	}
	if len(p.pool) == 0 {
		return nil
	}
	kind := slices.MinFunc(slices.Collect(maps.Keys(p.pool)), func(a, b string) int {
		return cmp.Or(p.used.kinds[a]-p.used.kinds[b], len(p.pool[a])-len(p.pool[b]), cmp.Compare(a, b))
	})
	best := slices.MinFunc(p.pool[kind], func(a, b *candidate) int { return p.cost(a) - p.cost(b) })
	p.pool[kind] = slices.DeleteFunc(p.pool[kind], func(k *candidate) bool { return k == best })
	return best
}

// cost is lowest for a commit that can be shown whole, in a file that has no
// defect yet.
func (p *picker) cost(k *candidate) int {
	const shownInPart = 1000
	if k.large {
		return p.used.files[k.file.NewPath] + shownInPart
	}
	return p.used.files[k.file.NewPath]
}
