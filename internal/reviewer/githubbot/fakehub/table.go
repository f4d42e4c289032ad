package fakehub

import (
	"cmp"
	"slices"
)

// A table holds values in the order of their ids, which only grow.
type table[T any] struct{ rows []row[T] }

type row[T any] struct {
	id    int
	value *T
}

func (t *table[T]) add(id int, value *T) { t.rows = append(t.rows, row[T]{id, value}) }

// get returns nil if there is no such id.
func (t *table[T]) get(id int) *T {
	i, ok := slices.BinarySearchFunc(t.rows, id, func(r row[T], id int) int { return cmp.Compare(r.id, id) })
	if !ok {
		return nil
	}
	return t.rows[i].value
}

func (t *table[T]) all() []*T { return t.where(func(*T) bool { return true }) }

func (t *table[T]) where(keep func(*T) bool) []*T {
	var values []*T
	for _, r := range t.rows {
		if keep(r.value) {
			values = append(values, r.value)
		}
	}
	return values
}

// remove deletes the values that match, and reports whether there were any.
func (t *table[T]) remove(match func(*T) bool) bool {
	before := len(t.rows)
	t.rows = slices.DeleteFunc(t.rows, func(r row[T]) bool { return match(r.value) })
	return len(t.rows) < before
}
