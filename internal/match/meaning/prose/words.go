package prose

import (
	"strings"
	"sync"
)

// oneOf returns a test for the words of a list, which it indexes on first use.
func oneOf(list string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

// Grammar. All lists hold words in lower case, not stems.
var (
	// isFiller words are skipped within a phrase of the vocabulary.
	isFiller = oneOf(`a an the is are be been being was were its their`)
	isStop   = oneOf(`a an the is are be been being was were am do does did doing has have had having it its
		this that these those they them their there here we you your our i me my he she of in on at to for from by
		with as into onto via through about over and or but so if then than when where which who whose what while
		because since also can could may might will would should shall must wo not no e g ie eg etc however such
		very just potentially potential possibly possible likely currently actually consider please cause causes
		causing caused lead leads leading s t fix fixes fixed bug issue problem`)
	// isTrailer words start the lines at the foot of a commit message.
	isTrailer = oneOf(`signed-off-by co-authored-by reviewed-by acked-by tested-by reported-by suggested-by
		change-id reviewed-on cc link refs closes resolves fixes pr-url`)
	isPronoun  = oneOf(`it that there here this what`)
	isContrast = oneOf(`but however although though yet except whereas nevertheless`)
	// isUndoing words look like negated participles, and are not.
	isUndoing = oneOf(`undefined unlocked unsigned unified united unmounted unpacked unsubscribed unmarshaled
		unmarshalled unwrapped unpickled unzipped unloaded unlinked uninstalled unblocked unrolled`)
	isWithin  = oneOf(`in inside within`)
	isKeyword = oneOf(`if else elif for while in return def func function class const let var await async
		import from with as try except catch finally raise throw new public private protected static final void int
		go defer range switch case not and or is nil null None true false True False err export yield lambda type
		struct package`)
)

// Stance.
var (
	isNegator = oneOf(`not no never nothing none neither nor without hardly`)
	isCopula  = oneOf(`is are looks look seems seem appears appear remains remain stays`)
	isAdverb  = oneOf(`now already also perfectly completely fully entirely totally still therefore thus
		actually indeed all quite thread null type memory injection to be well`)
	isFine   = oneOf(`safe secure fine correct ok okay harmless immune good acceptable solid sound great right`)
	isRemedy = oneOf(`protected guarded sanitized sanitised escaped validated checked handled awaited
		parameterized parameterised parametrized bound prevented mitigated avoided fixed resolved addressed`)
	isWell    = oneOf(`correctly properly safely nicely appropriately securely`)
	isPraise  = oneOf(`lgtm nice good great kudos thanks`)
	isAverter = oneOf(`prevents avoids eliminates fixes mitigates protects guards removes resolves preventing
		avoiding eliminating rules blocks stops`)
	isHarm = oneOf(`injection injections injectable sqli xss csrf ssrf xxe idor traversal race races leak leaks
		leaked deadlock deadlocks overflow overflows npe dereference panic panics crash crashes vulnerable
		vulnerability vulnerabilities exploitable exploited susceptible risk risks danger issue issues problem
		problems concern concerns bug bugs`)
	isVague = oneOf(`vulnerable vulnerability vulnerabilities exploitable exploited susceptible risk risks
		danger issue issues problem problems concern concerns bug bugs`)
	// isLink words may stand between a negator and the harm that it denies.
	isLink = oneOf(`a an any the real actual obvious apparent longer be appear seem see find found spot
		evidence sign signs of possible potential sql command shell code memory resource goroutine connection data
		path directory null nil pointer integer buffer security cause causes introduce introduces lead to have has
		open subject prone at against out from chance way there is more used abused for`)
	// isDefence words turn a harm into its remedy: "no overflow check".
	isDefence = oneOf(`check checks checking protection guard guards token tokens handling handler detection
		prevention validation mitigation defence defense test tests filter recovery middleware safeguard safeguards`)
	isChance      = oneOf(`possible happen occur apply applicable arise exist present`)
	isReason      = oneOf(`because since as thanks given`)
	isConsequence = oneOf(`so because since which causing causes leading leads allowing allows resulting making
		leaving`)
	// isProviso words make what follows a wish, a condition or a past state.
	isProviso = oneOf(`should must need needs ought would could might may ensure ensures make consider
		recommend suggest please if unless until only whether assumes assume assuming assumed claims claim says
		believes previously before was were old original instead wrongly incorrectly falsely verify confirm unlike
		other elsewhere inconsistent redundant how why document whereas`)
	isWanting   = oneOf(`fails fail failed failure missing lacks lack`)
	isObjection = oneOf(`redundant unnecessary only unless until should must fails fail failing throws raises
		crashes breaks wrong incorrect incorrectly missing causing leaving allowing`)
	isImperative = oneOf(`use using add adding wrap wrapping replace replacing switch switching change move
		remove pass bind escape sanitize validate check guard handle close await call prefer avoid prevent fix
		rename return keep take hold set lock properly correctly safely do try`)
	isSurvey = oneOf(`check ensure verify consider review watch beware remember checklist sure common general
		generic possible potential may might could audit look`)
	// isComplaint words show that a sentence finds fault.
	isComplaint = oneOf(`not no never nothing nobody neither nor without missing lacks lack lacking should must
		need needs ought instead rather consider can could may might will would wrong incorrect incorrectly invalid
		fails fail failure breaks broken bug error crash crashes panic panics throws raises leak leaks leaked race
		racy injection vulnerable unsafe dangerous insecure risk allows lets attacker ignored ignores swallowed
		swallows lost loses skips skipped always only twice but causes causing forever`)
)
