package prose

import (
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

type set = map[string]bool

// words is the English that prose is read by.
//
// These lists, and the short ones beside the rules that use them, are frozen,
// since no list can cover a language. If a review is misread, go by its layout or
// make the reading unsure.
type words struct {
	labels map[string]labelKind
	// In titles, tags and the heads of tables.
	categories, vague, neutral, groups, problems, asides, versions, columns set
	// In sentences; see toneOf.
	harms, faults, hints, negations, findVerbs, causes, remedies, safeguards, actions, praise, subjects set
	// kinds maps the name of a particular harm to one form of it; see Novelty.
	kinds map[string]string
	// The first words of a paragraph that goes on with a finding, or signs off.
	continuations, closers set
	// dropped holds the phrases that mark a title over what is not reported.
	dropped []string
	// breaks sets the marks that start a new thought apart, as colons.
	breaks *strings.Replacer
}

var vocabulary = sync.OnceValue(func() *words {
	v := &words{
		breaks:     strings.NewReplacer("’", "'", ":", " : ", " (", " : ", "—", " : ", " – ", " : ", " - ", " : "),
		labels:     map[string]labelKind{},
		categories: field.Set(`security performance`),
		vague: field.Set(`
			potential possible issue issues problem problems concern concerns finding findings general other
			suggestion refactor comment considerations vulnerabilities`),
		neutral: field.Set(`
			a an the of and or to for in this is are i my our what s code review reviewer reviewed ai automated bot pr
			mr pull merge request diff result results report analysis detailed details key main final full by here
			level found identified notes observations feedback`),
		groups: field.Set(`
			issue issues finding findings problem problems bug bugs concern concerns comment comments suggestions
			recommendations improvement improvements nit nits nitpicks warning warnings error errors vulnerability
			vulnerabilities critical high medium moderate low major minor important blocking blockers non severity
			priority p0 p1 p2 p3 must should fix fixes nice have optional required requested potential possible other
			additional general specific inline areas correctness style quality maintainability readability reliability
			design testing tests documentation handling best practices risks considerations action actions items needs
			attention changes suggested recommended weaknesses cons drawbacks`),
		asides: field.Set(`
			summary overview walkthrough strengths positives positive aspects good well done looks works liked like
			praise highlights changes changed change files conclusion verdict overall assessment decision context
			background checklist checked verified plan next steps sequence diagram effort score confidence commits
			tips pros does`),
		versions: field.Set(`
			vulnerable problematic original current corrected fixed revised updated improved refactored modified
			suggested proposed recommended example`),
		problems: field.Set(`
			issue issues finding findings problem problems bug bugs concerns vulnerabilities defects blockers nits
			weaknesses`),
		dropped: []string{
			"ruled out", "false positive", "false positives", "non issues", "dismissed", "rejected", "discarded",
			"excluded", "filtered out", "filtered", "resolved",
		},
		columns: field.Set(`
			issue issues problem finding findings severity line lines location comment message concern priority`),

		harms: inflect(`
			issue problem bug defect flaw vulnerability vulnerabilities concern risk regression mistake blocker
			finding injection xss csrf ssrf sqli traversal overflow leak race deadlock crash panic typo breakage
			bypass exploit break wrong incorrect incorrectly unsafe insecure vulnerable dangerous broken hardcoded
			hard-coded off-by-one n+1 nullpointerexception typeerror attributeerror keyerror dereference corrupt
			corruption injectable`),
		faults: inflect(`
			should must consider missing lack forget forgot recommend suggest please ought unused unchecked
			unsanitized unsanitised unescaped unvalidated unhandled unbounded unreachable undefined uninitialized
			unnecessary redundant inefficient misleading confusing deprecated inconsistent swallow inverted nit
			nitpick attacker weak mismatch unawaited unclosed incomplete omit changes_requested request_changes`),
		hints: inflect(`
			concatenate concatenation interpolate interpolation f-string untrusted user-controlled reach expose
			plaintext password secret credential await null nil none throw raise exception loop slow never without
			instead duplicate duplicated ignore silently stale avoid rename docstring naming eval md5 sanitize
			parameterized parameterize fail could might need ensure cause unintended unintentional unintentionally
			unexpected violate exceed dead unauthorized unauthorised unauthenticated shell hang forever skip skipped
			drop dropped logged overwrite overwritten twice`),
		negations: field.Set(`no not never without nothing none cannot zero 0 free nor neither unable`),
		findVerbs: inflect(`
			find found see seen spot identify identified detect notice observe introduce introducing any appear`),
		causes: field.Set(`
			: so which because causing causes allowing allows leading leads enabling enables resulting making opening
			exposing exposes creating leaving leaves letting`),
		remedies: inflect(`prevent avoid fix eliminate resolve protect guard mitigate address safe immune`),
		safeguards: inflect(`
			check validate validation sanitize sanitise sanitization escape escaping await handle handling close
			release parameterize parameterise lock verify verification authenticate authentication authorization limit
			timeout safe secure correct good ready approve lgtm work
			thread-safe properly correctly fine ok acceptable`),
		actions: inflect(`
			increment decrement update reset clear call use read set initialize initialise commit committed flush
			cancel cancelled stop stopped unlock free save terminate end finish`),
		praise: field.Set(`
			good great nice nicely clean cleanly correct correctly properly safe safely fine solid sound well
			well-structured well-written well-tested straightforward appropriate appropriately reasonable consistent
			excellent harmless preserves equivalent praise`),
		subjects: field.Set(`
			change changes patch diff code pr implementation refactor refactoring commit update everything`),

		continuations: field.Set(`
			this that it these they use consider instead fix replace change try an if for e to you so because which
			otherwise since prefer pass add move with suggested recommended here`),
		closers: field.Set(`
			overall otherwise let thanks thank hope once after apart aside everything lgtm please happy`),
	}
	v.kinds = map[string]string{
		"sqli": "injection", "injectable": "injection", "interpolated": "injection", "hard-coded": "hardcoded",
		"unclosed": "leak",
	}
	for kind := range strings.FieldsSeq(`injection xss csrf ssrf traversal overflow leak race deadlock crash panic
		bypass hardcoded off-by-one n+1 dereference`) {
		for form := range inflect(kind) {
			v.kinds[form] = kind
		}
	}
	for kind, list := range map[labelKind]string{
		placeLabel:    "file,path,filename,file name,file path,location,where,file line",
		lineLabel:     "line,lines,line s,line number,line numbers,line range",
		severityLabel: "severity,priority,risk level,level",
		categoryLabel: "category,type,kind",
		partLabel: "issue,problem,description,message,details,explanation,why,why it matters,reason,impact,risk," +
			"fix,suggested fix,recommended fix,proposed fix,how to fix,suggestion,recommendation,solution," +
			"remediation,example,exploit scenario,before,after,code,current code,evidence,confidence,comment," +
			"title,tool",
	} {
		for label := range strings.SplitSeq(list, ",") {
			v.labels[label] = kind
		}
	}
	return v
})

// inflect returns a set of words with their regular endings. Some of these are
// not English, which does no harm.
func inflect(list string) set {
	forms := set{}
	for word := range strings.FieldsSeq(list) {
		stem := strings.TrimSuffix(word, "e")
		for _, form := range []string{word, word + "s", stem + "es", stem + "ed", stem + "ing"} {
			forms[form] = true
		}
	}
	return forms
}
