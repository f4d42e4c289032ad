package meaning

// ExampleFeatures is the evidence that a message reports an entry that has
// examples or counterexamples, or the weights of that evidence.
type ExampleFeatures [numExampleFeatures]float64

const (
	exampleBias = iota
	// described is the log-odds by the description alone or, without one, by the
	// nearest example.
	described
	// exemplified is how much higher they are, on average, with each example as the
	// description.
	exemplified
	// nearer is the cosine with the nearest example or the description, less that
	// with the nearest counterexample. This and the next grow with the number of
	// known messages: a few cannot show all the ways to say a thing.
	nearer
	// novel is the share of the message that is in terms which no known text has.
	novel
	// claimed is the description's rival: another entry fits the message better.
	claimed
	numExampleFeatures
)

const (
	// halfTaught is the number of known messages at which they count half.
	halfTaught = 12
	// dissent is the most log-odds by which one example speaks against the
	// description. Examples are often added because they are worded unlike it.
	dissent = 3
)

// Lessons are what an entry's examples and counterexamples teach.
type lessons struct {
	description     *bag // or nil
	examples        []*reference
	counterexamples []*bag
	known           bitset // the terms of all these
}

// learn notes the terms of a text, and returns it.
func (l *lessons) learn(b *bag) *bag {
	for _, t := range b.terms {
		l.known.add(t.id)
	}
	return b
}

// A message is a rewording of an example or counterexample if their cosine is
// at least rewording, and no text of the other side comes within clearLead.
const (
	rewording = 0.5
	clearLead = 0.1
)

// A reading is a message in the light of an entry's lessons.
type reading struct {
	features ExampleFeatures
	// nearest is the most similar example, or nil, and compared its comparison.
	nearest  *reference
	compared comparison
	// Whether it is a rewording of an example, or of a counterexample.
	likeExample, likeCounterexample bool
}

// read returns the features nearer and novel.
func (l *lessons) read(message *vector) reading {
	r := reading{features: ExampleFeatures{exampleBias: 1}}
	var example, counterexample, familiar float64
	for _, e := range l.examples {
		if c := message.cosine(e.bag); c > example {
			example, r.nearest = c, e
		}
	}
	for _, b := range l.counterexamples {
		counterexample = max(counterexample, message.cosine(b))
	}
	positive := example
	if l.description != nil {
		positive = max(positive, message.cosine(l.description))
	}
	for i := range message.terms {
		if t := &message.terms[i]; l.known.has(t.id) {
			familiar += t.weight
		}
	}
	n := float64(len(l.examples) + len(l.counterexamples))
	taught := n / (n + halfTaught)
	r.features[nearer] = taught * (positive - counterexample)
	r.features[novel] = taught * (1 - ratio(familiar, message.total))
	if r.nearest != nil {
		r.compared = r.nearest.compare(message)
	}
	r.likeExample = example >= max(rewording, counterexample+clearLead) && r.compared.features[otherName] == 0
	r.likeCounterexample = counterexample >= max(rewording, positive+clearLead)
	return r
}

// weighLessons revises e by the entry's examples. The whole message is loaded.
func (w *weigher) weighLessons(l *lessons, e *Evidence) {
	odds := func(c comparison) float64 {
		if !c.grounded {
			return unrelated
		}
		return max(unrelated, c.logit(&w.matcher.pair))
	}
	r := l.read(&w.vector)
	byDescription, byNearest, texts := float64(unrelated), odds(r.compared), len(l.examples)+1
	switch {
	case l.description == nil:
		byDescription, texts = byNearest, len(l.examples)
	case e.reference != nil:
		byDescription = max(unrelated, e.logit)
	}
	if r.compared.grounded && (e.reference == nil || byNearest > e.logit) {
		e.reference, e.passage = r.nearest, w.vector.bag
	}
	if e.reference == nil {
		return
	}
	for _, example := range l.examples {
		r.features[exemplified] += max(-dissent, odds(example.compare(&w.vector))-byDescription) / float64(texts)
	}
	r.features[described], r.features[claimed] = byDescription, e.Pair[rival]
	e.Examples, e.Weighed = r.features, true
	e.logit = logit(w.matcher.examples[:], r.features[:])
	e.taught = r.likeExample || r.likeCounterexample
	switch {
	case r.likeExample:
		e.logit = max(e.logit, sure)
	case r.likeCounterexample:
		e.logit = min(e.logit, -sure)
	}
}
