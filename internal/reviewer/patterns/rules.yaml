# The rules of `builtin: patterns`. They describe common mistakes in general,
# and know nothing of any fixture.
#
# A rule reads statements: lines joined with the lines that continue them,
# without indentation or comments. It reports only on lines that a change adds.
#
#   id, category, group, severity, message   what to report; {name} is filled in
#   languages    python, typescript (with JavaScript), go, java, csharp, ruby,
#                php, sql, shell, yaml, config, dockerfile; default: any file
#   skip_tests   leave test files alone
#   find         the pattern to report
#   inside       only in a block, by indentation, that this pattern opens
#   after        only if the statement before has this pattern
#   declared     only for a (?P<name>...) that this pattern finds in the change,
#                on either side
#   overruled    ...unless this pattern finds the name in the new code
#   assigned     only for a name that this pattern finds shortly before
#   until        ...unless a statement since matches this, with § for the name;
#                nor if one soon after does, with § for find's (?P<result>...)
#
# A pattern is `match`, narrowed by `with` (the statement has this too), `unless`
# (the statement does not have this), `except` (the matched text does not) and
# `stop` (the search ends where this does).
# Each is an RE2 expression, in which line breaks are only layout.

# Security

- id: sql-interpolation
  category: sql-injection
  group: security
  severity: high
  languages: [python, typescript, java, csharp, ruby, php]
  message: &sql-message "SQL injection: a value is put straight into the text of the query, so user input can change the SQL. Use a parameterized query."
  find:
    match: |-
      [$#]?\{\$?(?P<name>[A-Za-z_][^{}]*)\}
    with: &sql |-
      (?i:["'`]\s*(?:select\s+(?:\*|distinct\b|[\w.]+(?:\(|,|\s+from\b|\s+as\b)|[$#]?\{[^}]*\}\s+from\b|%s\s+from\b)
      |insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s|drop\s+table\s))
      |\b(?:WHERE|AND|OR|HAVING)\s+[\w.()]+\s*(?:[=<>]|!=|I?LIKE\b|IN\b)
      |\bORDER BY\s|\bSELECT\s.*\sFROM\s|\.where\(\s*"\w+ (?:=|LIKE)
    unless: |-
      (?:\bsql|\bSQL|\$queryRaw|\$executeRaw)(?:<[^`]*>)?`|\bsql\.SQL\(|Interpolated\(|@(?:Select|Update|Insert|Delete)\(
    stop: &bound-values |-
      [\s(=,](?:\?|\$\d+|%s|%\(\w+\)s|[:@]\w+)[^"'`]*["'`]+\)?\s*,
    except: &not-input |-
      ^\W*(?:self\.|this\.)?[A-Z][A-Z0-9_]*\b|[{,]\s*\w+\s*(?::\s|,)|\s\}$
      |(?i:placeholder|marks|clause|columns|conditions|\.join\(|\.length\b|\blen\(|\bint\(|escape|quote|identifier|itoa\()

- id: sql-concatenation
  category: sql-injection
  group: security
  severity: high
  languages: [python, typescript, go, java, csharp, ruby, php]
  message: *sql-message
  find:
    match: |-
      ["'`]\s*\+\s*[A-Za-z_][\w.]*\(?|["']\s*\.\s*\$\w+|["']\s+%\s*[(A-Za-z_][\w.]*|=\s*'\$[A-Za-z_]\w*
      |["']\)?\.format(?:ted)?\([\w.]*
    with: *sql
    unless: \bsql\.SQL\(
    stop: *bound-values
    except: *not-input

- id: sql-format-call
  category: sql-injection
  group: security
  severity: high
  languages: [go, java, csharp]
  message: *sql-message
  find:
    match: |-
      (?:Sprintf|[Ss]tring\.[Ff]ormat)\(\s*["`].*%[sv].*?["`],\s*[\w.]+(?:\(\w*)?
    with: *sql
    except: |-
      ["`],\s*(?:[A-Z][A-Z0-9_]*$|.*(?i:placeholder|marks|clause|columns|conditions|join|quote|table)[\w.(]*$)

- id: hardcoded-secret
  category: hardcoded-secret
  group: security
  severity: high
  skip_tests: true
  message: &secret-message "Hard-coded secret: this credential is committed in the source code, where anyone who reads the repository can use it. Rotate it, and load it from an environment variable or a secret store."
  find:
    match: |-
      (?i:(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|secret|private|signing|auth|encryption|stripe|license)[_-]?key)
      (?:[_-]?(?:key|value|base))?)["']?\]?(?:\s*:\s*\w+|\s+string)?\s*(?::=|=>|===?|=|:)\s*(?:\[\]byte\(|b)?["'`][^"'`\s]{6,}["'`]
    except: &not-secret |-
      \$\{|\{\{|\{\w+\}|%[sv(]|<[\w-]+>|\*\*\*|\.\.\.|(?i:xxxx|your[_-]|changeme|change[_-]me|placeholder|redacted|dummy)
      |[=:>]\s*["'`](?:[A-Z]+(?:_[A-Z]+)+|[$/].*|https?://.*|include|same-origin|string|required
      |(?i:(?:(?:access|refresh|auth|id|csrf|api|client|session|new|old|current|confirm|reset|user|x)[_.-]?)*(?:password|token|key|authorization)|client_?secret))["'`]$
      |^(?i:token)\W+[A-Za-z_-]{6,15}["'`]$

- id: secret-by-shape
  category: hardcoded-secret
  group: security
  severity: high
  skip_tests: true
  message: *secret-message
  find:
    match: |-
      \bAKIA[0-9A-Z]{16}\b|\bghp_\w{30,}|\bgithub_pat_\w{30,}|\bsk_live_\w{10,}|\bsk-[\w-]{24,}|\bxox[bpa]-[\w-]{10,}
      |\bAIza[\w-]{35}|-----BEGIN [A-Z ]*PRIVATE KEY-----|["']Bearer [\w.-]{20,}["']|://[\w.-]+:[^\s:@/"'${}%<>]{6,}@[\w.-]+
    except: (?i)@localhost|@127\.|:password@|xxxx

- id: secret-in-settings
  category: hardcoded-secret
  group: security
  severity: high
  languages: [yaml, config, dockerfile, shell]
  skip_tests: true
  message: *secret-message
  find:
    match: |-
      (?i:password|secret|token|(?:api|access|secret|private)[_-]?key)\s*[=:]\s*[\w+/-]*\d[\w+/=!@#-]{5,}$
    except: *not-secret

- id: shell-python
  category: command-injection
  group: security
  severity: high
  languages: [python]
  message: &shell-message "Command injection: a value is put into a shell command, so user input can run other commands. Pass the arguments as a list, without a shell."
  find:
    match: |-
      \bos\.(?:system|popen)\(\s*(?:f["']|[a-z_]|["'].*["']\s*(?:\+|%|\.format))
      |\bsubprocess\.\w+\(\s*(?:f["']|[a-z_]|["'].*["']\s*(?:\+|%|\.format)).*shell\s*=\s*True
    unless: \bquote\(

- id: shell-others
  category: command-injection
  group: security
  severity: high
  languages: [typescript, go, java]
  message: *shell-message
  find:
    match: |-
      (?:^|[^.\w]|child_process\.|cp\.|getRuntime\(\)\.)exec(?:Sync|Async)?\(\s*(?:`[^`]*\$\{|["'].*["']\s*\+\s*\w)
      |"(?:/bin/)?(?:ba)?sh",\s*"-c",\s*(?:[a-z]|"[^"]*"\s*\+)

- id: eval
  category: code-injection
  group: security
  severity: high
  languages: [python, typescript, ruby, php]
  skip_tests: true
  message: "Code injection: eval runs a computed string, so untrusted input leads to arbitrary code execution. Parse the data instead."
  find:
    match: (?:^|[^.\w])(?:eval|new Function)\(\s*(?:[A-Za-z_$]|`[^`]*\$\{)
    unless: \b(?:def|function) eval\b

- id: unsafe-deserialization
  category: deserialization
  group: security
  severity: high
  languages: [python, java, ruby, php]
  skip_tests: true
  message: "Unsafe deserialization: loading untrusted data in this way allows arbitrary code execution. Use JSON or a safe loader."
  find:
    match: \b(?:pickle\.loads?|marshal\.loads|yaml\.(?:unsafe_)?load|new ObjectInputStream|Marshal\.load|unserialize)\(
    unless: SafeLoader|BaseLoader

- id: raw-html
  category: xss
  group: security
  severity: high
  languages: [python, typescript, go]
  message: "Cross-site scripting (XSS): a value is rendered as HTML without escaping, so user input can inject a script. Escape or sanitize it."
  find:
    match: |-
      \.(?:inner|outer)HTML\s*\+?=\s*(?:[a-z_]|`[^`]*\$\{|["'].*["']\s*\+\s*\w)|__html:\s*[a-z_]|\bdocument\.write\(\s*[a-z_]
      |\b(?:mark_safe|Markup|render_template_string)\(\s*(?:f["']|request\.)|\btemplate\.HTML\(\s*[a-z_]
      |\bres\.send\(\s*(?:`\s*<[^`]*\$\{|["']<.*["']\s*\+\s*\w)|\breturn f["']+<[a-z][^{]*\{.*</
    unless: (?i)sanitiz|escape|purify

- id: path-from-request
  category: path-traversal
  group: security
  severity: high
  languages: [python, typescript, go, java]
  message: "Path traversal: a file path is built from the request, so ../ reaches files outside the directory. Resolve the path and check that it stays inside."
  find:
    match: |-
      \b(?:open|send_file|sendFile|readFile(?:Sync)?|createReadStream|path\.join|filepath\.Join|os\.Open|os\.ReadFile|new File|Paths\.get)
      \([^;]*\b(?:request\.(?:args|form|GET|POST|getParameter)|req\.(?:query|params|body|getParameter)|r\.URL\.Query|r\.FormValue)\b
    unless: |-
      (?i)basename|secure_filename|filepath\.Base|safe_join|\broot:

- id: url-from-request
  category: ssrf
  group: security
  severity: high
  languages: [python, typescript, go]
  message: "Server-side request forgery (SSRF): the server fetches a URL taken from the request, which can point at internal hosts. Check it against an allowlist."
  find:
    match: |-
      \b(?:requests\.\w+|httpx\.\w+|urlopen|fetch|axios(?:\.\w+)?|http\.Get)
      \(\s*(?:request\.(?:args|form|json|GET|POST)|req\.(?:query|params|body)|r\.URL\.Query|r\.FormValue)\b

- id: redirect-from-request
  category: open-redirect
  group: security
  severity: medium
  languages: [python, typescript, java]
  message: "Open redirect: the target comes from the request, so a link can send users to an external site. Allow only local paths."
  find:
    match: (?i:redirect)\(\s*(?:request\.(?:args|form|GET|POST|getParameter)|req\.(?:query|body|getParameter))\b

- id: tls-unverified
  category: insecure-transport
  group: security
  severity: high
  skip_tests: true
  message: "TLS certificate verification is disabled, which allows a man-in-the-middle attack. Keep it on, and trust the right certificate authority."
  find:
    match: \bverify\s*=\s*False\b|InsecureSkipVerify\s*[:=]\s*true|rejectUnauthorized:\s*false|_create_unverified_context\(|NoopHostnameVerifier
    unless: ^def\b

- id: weak-password-hash
  category: cryptography
  group: security
  severity: high
  message: "Weak hash: a password hashed with MD5 or SHA-1 is quickly cracked. Use bcrypt, scrypt or Argon2."
  find:
    match: (?i)\b(?:md5|sha-?1)\b["']?[.()]
    with: (?i)passw

- id: weak-random
  category: cryptography
  group: security
  severity: medium
  languages: [python, typescript, java]
  skip_tests: true
  message: "Predictable token: this random generator is not cryptographically secure. Use the platform's secure random source."
  find:
    match: (?i:token|secret|password|nonce|otp|session_?id)\w*\s*=.*(?:Math\.random\(|\brandom\.(?:random|randint|choices?)\(|new Random\()

- id: workflow-expression
  category: command-injection
  group: security
  severity: high
  languages: [yaml]
  message: "Script injection: text that an outsider controls is expanded into a shell command of the workflow. Pass it through an environment variable."
  inside:
    match: ^(?:- )?(?:run|script):\s*[|>]
  find:
    match: &outsider-text |-
      \$\{\{\s*github\.(?:head_ref|event\.[\w.]*\.(?:title|body|message|head\.ref))\s*\}\}

- id: workflow-expression-inline
  category: command-injection
  group: security
  severity: high
  languages: [yaml]
  message: "Script injection: text that an outsider controls is expanded into a shell command of the workflow. Pass it through an environment variable."
  find:
    match: *outsider-text
    with: ^(?:- )?run:\s

# Correctness

- id: unawaited-python
  category: missing-await
  group: correctness
  severity: high
  languages: [python]
  message: &await-message "Missing await: `{name}` is async, but the call is not awaited, so the code goes on without its result and its errors are lost."
  declared:
    match: ^async def (?P<name>\w+)|\bawait (?:(?P<name>\w+)|[\w.]+\.(?P<name>[a-z]+[A-Z_]\w+))\(
    except: \b(?:get|set|add|put|update|delete|remove|pop|append|close|read|write|run|main|start|send|join|sleep|gather|create_task)\(?$
  overruled:
    match: ^def (?P<name>\w+)
  until: &awaited-later |-
    \bawait §(?:$|[^.\[])|\b(?:gather|wait|wait_for|create_task|ensure_future|Promise\.\w+)\(.*§|§\.(?:then|catch|finally)\(|\b(?:async (?:with|for)|for await)\b.*§
  find:
    match: &plain-call ^(?:(?:(?:const|let|var) )?(?P<result>[\w.]+)(?:\s*:[^=]+)? = |if \(?(?:not |!)?)?(?:\w+\.)*(?P<name>\w+)\(
    unless: &awaited |-
      \bawait\b|\.(?:then|catch|finally)\(|^(?:\w+ )?[\w.]*(?i:task|coro|promise|fut|pending)\w*\b[^(]*=|^\w+\(.*\)(?::.*)? \{$|,$

- id: returned-coroutine
  category: missing-await
  group: correctness
  severity: high
  languages: [python]
  message: *await-message
  declared:
    match: ^async def (?P<name>\w+)
  overruled:
    match: ^def (?P<name>\w+)
  inside:
    match: ^async def\b
  find:
    match: ^return (?:self\.)?(?P<name>\w+)\(
    unless: *awaited

- id: unawaited-typescript
  category: missing-await
  group: correctness
  severity: high
  languages: [typescript]
  message: *await-message
  declared:
    match: |-
      \basync (?:function )?(?P<name>\w+)\s*[(<]|\b(?P<name>\w+) = async\b|\b(?P<name>\w+)\([^()]*\): Promise<|\bawait (?:(?P<name>\w+)|[\w.]+\.(?P<name>[a-z]+[A-Z_]\w+))\(
    except: \b(?:get|set|add|delete|push|main|send|start|update|function|all|race|json|resolve)\W*[(<]
  overruled:
    match: ^(?:export )?function (?P<name>\w+)\([^()]*\)(?:\s*\{|:\s*[^P\s])
  until: *awaited-later
  inside:
    match: \basync\b
  find:
    match: *plain-call
    unless: *awaited

- id: unawaited-library-python
  category: missing-await
  group: correctness
  severity: high
  languages: [python]
  message: *await-message
  inside:
    match: ^async def\b
  until: *awaited-later
  find:
    match: |-
      ^(?:(?P<result>\w+) = )?(?P<name>asyncio\.(?:sleep|wait_for)|(?:self\.)?(?:\w+\.)*(?:\w+_async|async_\w+|fetchrow|fetchval|fetch_one|fetch_all|send_json|send_text|aclose|asave)
      |(?:self\.)?(?:db|session|conn)\.(?:commit|execute|(?:fetch|save|find)\w*)|(?:self\.)?\w*client\.(?:get|post|put|patch|delete))\(
    unless: *awaited

- id: unawaited-library-typescript
  category: missing-await
  group: correctness
  severity: high
  languages: [typescript]
  message: *await-message
  inside:
    match: \basync\b
  until: *awaited-later
  find:
    match: |-
      ^(?:(?:const|let|var) (?P<result>\w*)[^=]* = (?P<name>fetch|axios\.\w+|(?:res|resp|response)\.(?:json|text)|bcrypt\.(?:hash|compare))
      |(?:(?:const|let|var) (?P<result>\w*)[^=]* = )?(?P<name>(?:this\.)?(?:prisma\.\w+\.\w+|(?:db|pool)\.query|\w+\.(?:save|findOne|findById))))\(
    unless: *awaited

- id: async-for-each
  category: missing-await
  group: correctness
  severity: high
  languages: [typescript]
  message: "Missing await: forEach does not wait for an async callback, so its promises are not awaited and their errors are lost. Use for...of or Promise.all."
  find:
    match: \.forEach\(\s*async\b

- id: blocking-in-async
  category: blocking-call
  group: performance
  severity: medium
  languages: [python]
  message: "`{name}` blocks the event loop inside an async function. Use an async equivalent or a thread."
  inside:
    match: ^async def\b
  find:
    match: \b(?P<name>time\.sleep|requests\.(?:get|post|put|delete))\(
    unless: \blambda\b

- id: none-python
  category: null-handling
  group: correctness
  severity: medium
  languages: [python]
  skip_tests: true
  message: "Missing null check: `{name}` can be None when nothing is found, and using it then raises AttributeError or TypeError."
  assigned:
    match: |-
      ^(?P<name>\w+)(?:: [^=]+)? = (?:await )?(?:.*\.(?:first|fetchone|one_or_none|scalar_one_or_none)\(\)
      |(?:re\.(?:match|search|fullmatch)|.*\.(?:find_one|fetchrow)|.*session\.get|[\w.]*\b(?:find|get)_(?:[a-z]+_)?by_\w+)\(.*\)|(?:os\.getenv|.*\.get)\([^,()]+\))$
    unless: (?i)(?:requests|httpx|client|http|objects|queue)\.get\(|\.get\((?:\w*url|\w+=|f?["'](?:/|http))|\bcount\(|\sor\s|\sif\s|^(?:resp|response|r) =
  until: &checked |-
    \b(?:if|elif|while|assert|unless)\b.*§(?:$|[^.\[])|§\s*(?:[!=]=|=[^>]|\?|&&|\|\||\b(?:and|or|is)\b)|(?i:assert|require|ensure|expect|check)\w*\(§[,)]|\bdef\b
  find:
    match: &dereference (?:^|[^\w.])(?P<name>\w+)(?:\.\w|\[)

- id: none-chained-python
  category: null-handling
  group: correctness
  severity: medium
  languages: [python]
  skip_tests: true
  message: "Missing null check: the result can be None when nothing is found, and using it then raises AttributeError or TypeError."
  find:
    match: \.(?:first|fetchone|one_or_none)\(\)(?:\.\w|\[)|\bre\.(?:match|search)\(.*\)\.group|\.get\(["']\w+["']\)(?:\.\w|\[)
    unless: (?i)\bcount\(|\bif\b|\breturning\b

- id: undefined-typescript
  category: null-handling
  group: correctness
  severity: medium
  languages: [typescript]
  skip_tests: true
  message: "Missing null check: `{name}` can be null or undefined when nothing is found, and reading its property then throws a TypeError."
  assigned:
    match: |-
      ^(?:const|let|var) (?P<name>\w+)(?:: [^=]+)? = (?:(?:await )?.*\.(?:findOne|findOneBy|findById|findByPk|findUnique|findFirst|match|querySelector|getElementById)\(
      |.*\.find\(\(?\w+\)? =>|\w*(?i:map|cache|byid)\.get\()
    unless: \?\?|\)\s*\|\||\)!|\{$
  until: *checked
  find:
    match: *dereference

- id: null-java
  category: null-handling
  group: correctness
  severity: medium
  languages: [java, csharp]
  skip_tests: true
  message: "Missing null check: `{name}` can be null when nothing is found, and using it then throws a NullPointerException."
  assigned:
    match: |-
      \b(?P<name>\w+) = .*\.(?:get|getParameter|getHeader|getenv|poll|find|findBy\w+|FirstOrDefault|SingleOrDefault)\((?:[^()]|\([^()]*\))*\);$
      |\b(?P<name>\w+) = .*\.orElse\(null\);$
    unless: \.get\((?:\d*|[ijk]|\w*[iI]ndex)\)|\b(?:Optional|List|Set|Page|Collection)<|\bPaths\.get
  until: *checked
  find:
    match: *dereference

- id: nil-go
  category: null-handling
  group: correctness
  severity: medium
  languages: [go]
  skip_tests: true
  message: "Missing nil check: `{name}` can be nil when nothing is found or the call fails, and the nil pointer dereference then panics."
  assigned:
    match: |-
      ^(?P<name>\w+)(?:, _ :?= (?:\w+\.)*(?:Get|Do|Open|Parse|Stat|Query|Find|Lookup|Load|Fetch)\w*\(| := (?:\w+\.)*(?:[Ff]ind|[Ll]ookup)\w*\(| := [\w.]+\[\w*(?:[iI][dD]|[kK]ey|[nN]ame|[tT]oken)\]$)
  until: *checked
  find:
    match: *dereference

- id: except-pass
  category: swallowed-error
  group: correctness
  severity: medium
  languages: [python]
  message: &swallowed-message "The error is swallowed: a failure here is silently ignored, and the caller goes on as if it had worked. Handle it, or pass it on."
  after:
    match: |-
      ^except(?: (?:Base)?Exception(?: as \w+)?)?:$
  find:
    match: ^(?:pass|continue|\.\.\.)$

- id: empty-catch
  category: swallowed-error
  group: correctness
  severity: medium
  languages: [typescript, java, csharp, php, go]
  message: *swallowed-message
  find:
    match: \bcatch\s*(?:\([^()]*\))?\s*\{\s*\}|\.catch\(\(\w*\) => \{\s*\}\)|^_ = err$
    except: ignored|expected

- id: empty-catch-block
  category: swallowed-error
  group: correctness
  severity: medium
  languages: [typescript, java, csharp, php, go]
  message: *swallowed-message
  after:
    match: \bcatch\s*(?:\((?:(?:final )?(?:Exception|Throwable) )?\w+(?::\s*\w+)?\))?\s*\{$|^if err != nil \{$
    except: ignored|expected
  find:
    match: ^\}

- id: loop-past-end
  category: off-by-one
  group: correctness
  severity: medium
  languages: [python, typescript, go, java, csharp]
  message: "Off-by-one: the loop runs up to and including the length, so its last index is out of bounds."
  find:
    match: |-
      = 0;\s*\w+\s*<=\s*(?:[\w.]+\.(?:length|Length|Count|size\(\))|len\([\w.]+\))\s*;|\bin range\((?:0, )?len\([\w.]+\)\s*\+\s*1\)

- id: mutable-default
  category: logic
  group: correctness
  severity: medium
  languages: [python]
  message: "The mutable default argument `{name}` is shared between calls. Default to None and create it in the function."
  find:
    match: \b(?P<name>\w+)(?:\s*:\s*[\w.]+(?:\[[^=]*\])?)?\s*=\s*(?:\[\]|\{\}|set\(\))\s*[,)]
    with: ^(?:async )?def\s

- id: string-identity
  category: logic
  group: correctness
  severity: medium
  languages: [java]
  message: "Strings are compared by reference with == here, so equal text can differ. Use equals()."
  find:
    match: ^(?:\} else )?if \(.*[\w)] [!=]= "[^"]*"
    with: \)\s*\{$|;$

- id: defer-in-loop
  category: resource-leak
  group: correctness
  severity: medium
  languages: [go]
  message: "Resource leak: a defer in a loop runs only when the function returns, so every handle stays open until then."
  inside:
    match: ^for\b
  after:
    match: ^\}$
  find:
    match: ^defer [\w.]+\.Close\(\)

- id: unclosed-file
  category: resource-leak
  group: correctness
  severity: low
  languages: [python]
  skip_tests: true
  message: "Resource leak: the file is opened and never closed. Use a with statement."
  find:
    match: (?:^|[^.\w])open\([^()]*\)\.(?:read|write)|\b(?:json|yaml)\.\w*load\(open\(

- id: not-null-without-default
  category: unsafe-migration
  group: correctness
  severity: medium
  message: "Unsafe migration: adding a NOT NULL column without a default fails on a table that has existing rows. Give it a default, or backfill first."
  find:
    match: (?i)\badd column\b[^;]*\bnot null\b|\badd_column\(.*nullable=False
    unless: (?i)default|generated|serial

- id: unbounded-write
  category: data-loss
  group: correctness
  severity: high
  languages: [sql]
  skip_tests: true
  message: "Data loss: this DELETE has no WHERE clause, so it removes every row."
  find:
    match: (?i)^delete from [\w."]+;

# Performance

- id: query-in-loop
  category: n-plus-one
  group: performance
  severity: medium
  languages: [python, typescript, go, java, csharp, ruby, php]
  skip_tests: true
  message: &loop-message "N+1 query: the database is queried inside a loop, once for each item. Fetch them all in a single query, with a join or an IN list."
  inside:
    match: |-
      ^(?:async )?for(?:each)?\b(?: await)? ?[(\w]|\.(?:forEach|map)\(.*\{$|\.each do\b
    except: \((?:;;|true)
    unless: (?i)attempt|retr[yi]|chunk|batch|prefetch|\bpage|migration|statement
  find:
    match: &query |-
      \.objects\.(?:get|filter|count)\(|\.query\.(?:get|filter|filter_by)\(|_set\.(?:all|filter|count)\(|\b(?:session|db)\.(?:query|get|scalars?)\(
      |\.(?:execute|query|fetch\w*)\(\s*(?:text\()?f?["'`]+\s*(?i:select)\b|\.execute\(\s*select\(|\.executeQuery\(|\.queryFor\w+\(
      |\.Query(?:Row)?(?:Context)?\([^)]|\b[dD][bB]\.(?:First|Find|Where|Get|Select)\(|\b[A-Z]\w+\.(?:find_by|where)\(
      |\.(?:find_one|findOne|findOneBy|findById|findByPk|findUnique|findMany|findAll)\(|(?:[rR]epo(?:sitory)?|[dD]ao)\.(?:find|get|count)\w*\(
    except: ^\.findAll\($

- id: query-in-comprehension
  category: n-plus-one
  group: performance
  severity: medium
  languages: [python, typescript]
  skip_tests: true
  message: *loop-message
  find:
    match: *query
    with: (?:\.objects\.|\.query\b|session\.get\(|\.execute\().*\)\S* for \w+ in |\.map\((?:async )?\(?\w+\)? =>.*\.(?:find[A-Z]|query\()
    unless: (?:__in=|\.in_\(|\bIN \(|\.join\()

# Maintenance

- id: debugger
  category: maintainability
  group: maintenance
  severity: low
  languages: [python, typescript, ruby]
  message: "A debugger statement was left in. Remove it."
  find:
    match: ^(?:debugger;?|breakpoint\(\)|(?:import i?pdb; ?)?i?pdb\.set_trace\(\)|binding\.pry)$
