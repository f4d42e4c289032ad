package prose

import (
	"slices"
	"strings"
	"testing"
)

// A slip in a vocabulary file would otherwise just never match.
func TestVocabularyFiles(t *testing.T) {
	defined := map[string]bool{}
	for prefix, file := range map[string]string{"@": synonymsFile, "#": defectsFile} {
		for name := range entries(file) {
			if defined[prefix+name] {
				t.Errorf("%s%s is defined twice", prefix, name)
			}
			defined[prefix+name] = true
		}
	}
	for name, list := range entries(synonymsFile + defectsFile) {
		for _, phrase := range strings.FieldsFunc(strings.Join(list, "|"),
			func(r rune) bool { return strings.ContainsRune("|+~", r) }) {
			phrase = strings.TrimSpace(phrase)
			if strings.HasPrefix(phrase, "@") && !defined[phrase] ||
				slices.ContainsFunc(strings.Fields(phrase), isFiller) || strings.Contains(phrase, ",") {
				t.Errorf("%s: %q can never match", name, phrase)
			}
		}
	}
}

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		"getUserByID parses HTTPServer_config": "get user by id pars http server config",
		"It isn't sanitised; it's unchecked":   "it is not sanit it is not check",
		"authorization of the author":          "authoriz of the author",
		"verification cannot verify":           "verifi can not verifi",
		"see https://example.com/sql now":      "see https now",
	} {
		var stems []string
		for _, token := range new(scanner).scan(text) {
			stems = append(stems, token.Stem)
		}
		if got := strings.Join(stems, " "); got != want {
			t.Errorf("scan(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLooksLikeCode(t *testing.T) {
	for line, want := range map[string]bool{
		`if err != nil {`:                          true,
		`for i in range(len(items) + 1):`:          true,
		`+	rows, err := db.Query("a b c d " + id)`: true,
		`return user.profile.name`:                 true,
		`String name = user.getName();`:            true,
		`- save() is not awaited.`:                 false,
		`Missing await on save()`:                  false,
		`missing await on save()`:                  false,
		`await save()`:                             true,
		`Unawaited repo.save(user)`:                false,
		`use os.path.join(a, b)`:                   false,
		`if user is None this crashes.`:            false,
		`timeout = 0 is treated as unset`:          false,
		`SQLi.`:                                    false,
		`(CWE-89)`:                                 false,
		`'.'`:                                      false,
	} {
		if got := looksLikeCode(line); got != want {
			t.Errorf("looksLikeCode(%q) = %v", line, got)
		}
	}
}
