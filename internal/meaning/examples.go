package meaning

// ExampleFeatures is the evidence that a message reports an entry that has
// examples or counterexamples, or the weights of that evidence.
type ExampleFeatures [numExampleFeatures]float64

const (
	exampleBias = iota
	// described is the log-odds by the description alone.
	described
	// exemplified is how much higher they are by the nearest example.
	exemplified
	// taught grows from 0 towards 1 with the number of known messages, and
	// scales the next two: a few cannot show all the ways to say a thing.
	taught
	// vouched is the share of the message that is in terms which the examples
	// use, and the counterexamples do not.
	vouched
	// typical is the share of those terms that the message has.
	typical
	// resembling is the mean cosine with the examples, lower if they are few.
	resembling
	// countered is how much nearer the message is to a counterexample than to
	// any example, or to the description.
	countered
	numExampleFeatures
)

// Lessons are what an entry's examples and counterexamples teach.
type lessons struct {
	description     *bag // or nil
	examples        []*reference
	counterexamples []*bag
	profile         []lesson
	total           float64 // of the profile's weights
}

// A lesson is what is known of a term of the description or the examples.
type lesson struct {
	id     int32
	trust  float64 // from 0 to 1: how far it is used by them alone
	weight float64
}

// learn builds the profile.
func (l *lessons) learn() {
	var positive []*bag
	if l.description != nil {
		positive = append(positive, l.description)
	}
	for _, e := range l.examples {
		positive = append(positive, e.bag)
	}
	yes, no, weight := map[int32]float64{}, map[int32]float64{}, map[int32]float64{}
	for _, b := range positive {
		for _, t := range b.terms {
			if yes[t.id] == 0 {
				l.profile = append(l.profile, lesson{id: t.id})
			}
			yes[t.id]++
			weight[t.id] += t.weight
		}
	}
	for _, b := range l.counterexamples {
		for _, t := range b.terms {
			no[t.id]++
		}
	}
	for i := range l.profile {
		p := &l.profile[i]
		uses := yes[p.id] + no[p.id]
		p.trust, p.weight = yes[p.id]/(uses+1), weight[p.id]*yes[p.id]/uses
		l.total += p.weight
	}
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

// read returns all features but described and exemplified.
func (l *lessons) read(message *vector) reading {
	r := reading{features: ExampleFeatures{exampleBias: 1}}
	n := float64(len(l.examples) + len(l.counterexamples))
	r.features[taught] = n / (n + 4)
	for _, p := range l.profile {
		if weight := message.weights[p.id]; weight > 0 {
			r.features[vouched] += r.features[taught] * weight * p.trust / message.total
			r.features[typical] += r.features[taught] * p.weight / l.total
		}
	}
	var example, counterexample float64
	for _, e := range l.examples {
		c := message.cosine(e.bag)
		r.features[resembling] += c / float64(len(l.examples)+1)
		if c > example {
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
	r.features[countered] = max(0, counterexample-positive)
	if r.nearest != nil {
		r.compared = r.nearest.compare(message)
	}
	r.likeExample = example >= max(rewording, counterexample+clearLead) && r.compared.features[otherName] == 0
	r.likeCounterexample = counterexample >= max(rewording, positive+clearLead)
	return r
}
