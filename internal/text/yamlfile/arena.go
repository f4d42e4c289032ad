package yamlfile

import (
	"sync"

	"go.yaml.in/yaml/v4"
)

// An arena holds the nodes of a file of usual size, and can serve the next file too.
// Without it, nodes are a quarter of all that a large run allocates.
type arena struct {
	nodes [64]yaml.Node
	used  int
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// next returns a zero node.
func (a *arena) next() *yaml.Node {
	if a.used == len(a.nodes) {
		return new(yaml.Node)
	}
	a.used++
	return &a.nodes[a.used-1]
}

// Release lets the next file use the memory of this one's tree, which is optional.
// Only File and Problems, and the decoded value, may be used afterwards.
func (d *Doc) Release() {
	if a := d.nodes; a != nil {
		clear(a.nodes[:a.used])
		a.used, d.nodes, d.Root = 0, nil, nil
		arenas.Put(a)
	}
}
