package gotest

// subtests holds subtests open. Only by starting one can a test learn whether -run
// and -skip choose it, and that has to be known before the one run that serves
// them all. Parallel subtests would do, but they start only once the parent has
// returned, and closed whatever the reviewer needs.
type subtests[Self T[Self]] struct {
	parent Self
	held   []held[Self]
}

// A held subtest runs what it is sent, and ends when work is closed.
type held[Self any] struct {
	work  chan func(Self)
	ended chan struct{}
}

// open starts a subtest, and reports whether go test chose it.
func (s *subtests[Self]) open(name string) bool {
	h, started := held[Self]{make(chan func(Self)), make(chan struct{})}, make(chan struct{})
	go func() {
		defer close(h.ended)
		s.parent.Run(name, func(t Self) {
			close(started)
			for f := range h.work {
				f(t)
			}
		})
	}()
	select {
	case <-started:
		s.held = append(s.held, h)
		return true
	case <-h.ended:
		return false
	}
}

// each runs f in the open subtests, in the order of their opening, and ends them.
func (s *subtests[Self]) each(f func(i int, t Self)) {
	for i, h := range s.held {
		h.work <- func(t Self) { f(i, t) }
		close(h.work)
		<-h.ended
	}
	s.held = nil
}

// close ends those that are still open.
func (s *subtests[Self]) close() { s.each(func(int, Self) {}) }
