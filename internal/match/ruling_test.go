package match

import "testing"

func TestPairKey(t *testing.T) {
	p := Pair{Description: "d", Examples: []string{"a", "b"}, Counterexamples: []string{"c"}, Message: "m"}
	// Users commit verdicts under these keys, so this value must never change.
	const want = "783e94cd57394219f24aae3809d82f84"
	if got := p.Key("openai/x"); got != want {
		t.Errorf("Key = %s, want %s", got, want)
	}
	p.Examples = []string{"b", "a", "a"}
	if got := p.Key("openai/x"); got != want {
		t.Errorf("with the examples reordered, Key = %s, want %s", got, want)
	}
	seen := map[string]bool{want: true, p.Key("openai/y"): true}
	for _, other := range []Pair{
		{Description: "dm"},
		{Message: "dm"},
		{Description: "d", Message: "m"},
		{Description: "d", Message: "m", Examples: []string{"a"}},
		{Description: "d", Message: "m", Counterexamples: []string{"a"}},
	} {
		seen[other.Key("openai/x")] = true
	}
	if len(seen) != 7 {
		t.Errorf("7 questions have %d keys", len(seen))
	}
}
