# Model-written and model-labelled pairs, in the short styles that users write.
# The weights are fitted on these beside the benchmark's.

- description: SQL injection in the search query
  examples:
    - The search term is interpolated into the statement with an f-string. Use bound parameters.
    - SQL injection
    - User-controlled `term` reaches cursor.execute() unescaped, so an attacker can read or drop any table.
    - "**Security**: building the WHERE clause by concatenation lets callers run arbitrary SQL. Switch to a prepared statement."
  counterexamples:
    - The search query has no LIMIT and may return the whole table.
    - This query uses LIKE with a leading wildcard, which cannot use the index.
    - Adds a search query for products.
    - "Command injection: the archive name is passed to a shell."

- description: order_by is concatenated into raw SQL
  examples:
    - SQL injection via the `order_by` argument; check it against a list of allowed columns.
    - The sort column comes from the request and is formatted straight into the query.
  counterexamples:
    - order_by defaults to "id", while the docstring says "created_at".
    - Raw SQL here would be easier to read with the ORM.

- description: Command injection through the filename passed to the shell
  examples:
    - subprocess.run with shell=True and an attacker-chosen file name allows arbitrary commands.
    - A name such as `x; rm -rf /` would be executed. Pass an argument list instead of building a shell string.
    - OS command injection (CWE-78) in convert().
  counterexamples:
    - The return code of the shell command is not checked.
    - The filename variable could have a more descriptive name.
    - "SQL injection: the filename is concatenated into the INSERT."

- description: "XSS: the comment body is rendered without escaping"
  examples:
    - Assigning user content to innerHTML allows cross-site scripting. Use textContent.
    - "`comment.body` goes into dangerouslySetInnerHTML unsanitized, so a stored script would run in every reader's browser."
    - Stored XSS in the comments list.
  counterexamples:
    - The comment body is rendered twice when the list refreshes.
    - Each rendered comment needs a key prop.

- description: Path traversal in the download handler
  examples:
    - "`name` may contain ../ and escape the uploads directory, exposing arbitrary files."
    - Joining a user-supplied file name to the base path without validation lets an attacker read /etc/passwd.
    - "Directory traversal: resolve the path and check that it stays under the root."
  counterexamples:
    - The download handler reads the entire file into memory; stream it.
    - The handler should set Content-Disposition on the download.

- description: SSRF via the webhook URL
  examples:
    - The server fetches whatever URL the user gives it, including internal hosts and the cloud metadata endpoint.
    - "Server-side request forgery: restrict callback_url to an allowlist."
  counterexamples:
    - The request to the webhook URL has no timeout.
    - Webhook URL is logged at info level, which is noisy.

- description: Hardcoded API key
  examples:
    - A live Stripe secret is committed in source. Move it to an environment variable and rotate it.
    - Credentials should not be hard-coded.
    - "`API_KEY` is a string literal in the repository; anyone with read access gets it."
  counterexamples:
    - The API base URL is hardcoded; make it configurable.
    - The API key header name is misspelled.

- description: password is written to the log
  examples:
    - Logging the full credentials leaks the user's password in plaintext to anyone who reads the logs.
    - "Sensitive data exposure: redact `password` before calling logger.info."
  counterexamples:
    - The password has no minimum length.
    - This log line should be at debug level.

- description: Passwords are hashed with MD5
  examples:
    - Weak, unsalted hash for credentials. Use bcrypt or argon2.
    - MD5 is cryptographically broken and far too fast for password storage.
  counterexamples:
    - The password hash is compared with ==, which is open to timing attacks.
    - hash_password has no docstring.

- description: Reset token comes from a predictable random generator
  examples:
    - Math.random() is not cryptographically secure, so tokens can be guessed. Use crypto.randomBytes.
    - Use the secrets module instead of random for the password reset token.
  counterexamples:
    - The reset token never expires.
    - The reset token is not cleared after use, so it can be replayed.

- description: "Any user can delete another user's document: no ownership check"
  examples:
    - "IDOR: deleteDocument trusts the id in the URL and never verifies that it belongs to the caller."
    - Missing authorization on the DELETE route.
    - The endpoint only requires login; it should also confirm that doc.owner_id equals the current user's id before removing it.
  counterexamples:
    - Deleting a document leaves its attachments orphaned in storage.
    - No check that the document exists, so a bad id gives a 500 instead of a 404.

- description: The admin route lost its authentication middleware
  examples:
    - "/admin/export is now reachable without logging in, as requireAuth was removed."
    - Unauthenticated callers can reach the admin endpoint.
  counterexamples:
    - The admin route should be registered after the logging middleware so that requests are traced.
    - Admin route path has a trailing slash unlike the others.

- description: TLS certificate verification is disabled
  examples:
    - "InsecureSkipVerify: true exposes the client to man-in-the-middle attacks."
    - "`verify=False` accepts any certificate."
  counterexamples:
    - The TLS certificate is read from disk on every request.

- description: HMAC signature compared with == instead of a constant-time comparison
  examples:
    - "Timing attack: use hmac.compare_digest to check the signature."
    - Ordinary string equality leaks how many leading bytes of the MAC are right through timing.
  counterexamples:
    - The signature header may be missing, which raises KeyError.

- description: Untrusted data is unpickled
  examples:
    - pickle.loads on the cookie value gives remote code execution.
    - Insecure deserialization of user input; use JSON.
  counterexamples:
    - The pickle protocol version should be pinned for compatibility.

- description: open redirect after login
  examples:
    - "`next` is taken from the query string and redirected to without validation, which enables phishing."
    - An attacker can send users to any site by crafting the return URL; only redirect to relative paths.
  counterexamples:
    - The redirect after login should use 303 rather than 302.

- description: The form handler has no CSRF protection
  examples:
    - This state-changing POST is marked csrf_exempt, so another site can submit it on the user's behalf.
    - Cross-site request forgery is possible here.
  counterexamples:
    - The form handler does not validate the email field.

- description: NPE when the customer has no address
  examples:
    - getAddress() can return null, and getCity() is called on the result.
    - Missing null check on `customer.address`.
    - "Possible null dereference: the address is optional."
  counterexamples:
    - The customer's address is logged, which is personal data.
    - The address formatting duplicates code in InvoiceService.
    - "Possible NPE: `order.getCoupon()` may be null."

- description: nil dereference of resp when the request fails
  examples:
    - "`defer resp.Body.Close()` runs before err is checked; on error resp is nil and this panics."
    - If http.Get returns an error, resp will be nil, causing a nil pointer panic.
  counterexamples:
    - resp.Body is never closed, leaking the connection.
    - The status code of resp is not checked, so a failed request is decoded as success.

- description: Missing None check on the result of find_user()
  examples:
    - find_user returns None for an unknown id, so `user.email` raises AttributeError.
    - "`user` may be None here."
    - Null pointer dereference if the user does not exist.
  counterexamples:
    - find_user() runs one query for each row of the result.
    - find_user is missing type hints.
    - "`get_plan()` may return None, which crashes on `plan.price`."

- description: items[0] may be undefined
  examples:
    - When the array is empty, reading `.id` of the first element throws a TypeError.
    - Guard against an empty `items` before indexing; items[0] can be undefined.
  counterexamples:
    - "`items` should be declared with const."

- description: Write to a nil map
  examples:
    - "`s.counts` is never initialised with make, so the first assignment panics."
    - "assignment to entry in nil map: initialise it in the constructor"
  counterexamples:
    - The map is written from several goroutines without a mutex.

- description: KeyError if the header is absent
  examples:
    - headers["X-Request-Id"] raises when the client does not send it; use .get().
    - Direct indexing fails on a missing key.
  counterexamples:
    - The header name should be a constant.

- description: Off-by-one in the loop bound
  examples:
    - "`i <= items.length` reads one past the end of the array."
    - The loop runs one iteration too many and throws IndexOutOfBoundsException; use < instead of <=.
    - "Fencepost error: the last element is skipped."
  counterexamples:
    - The loop could be a for...of.
    - The loop makes a database call on each iteration.

- description: Pagination skips the first page
  examples:
    - Pages are 1-based but the offset is page * size, so the first rows are never returned. Use (page - 1) * size.
    - Off-by-one in the offset calculation for pagination.
  counterexamples:
    - Pagination has no upper bound on the page size.

- description: Division by zero when there are no ratings
  examples:
    - average() raises ZeroDivisionError for an empty list.
    - "`count` can be 0, making the result NaN; guard before dividing."
  counterexamples:
    - Ratings are not validated to lie between 1 and 5.

- description: Money is stored as a float
  examples:
    - Using double for prices causes rounding errors; use BigDecimal.
    - Floating-point arithmetic on currency amounts loses cents.
  counterexamples:
    - The money amount is not checked for being negative.

- description: integer overflow computing the size
  examples:
    - width * height * 4 can exceed int32 and wrap around to a negative number.
    - This multiplication may overflow; cast to long first.
  counterexamples:
    - The size is computed twice.

- description: A timeout of 0 is treated as unset
  examples:
    - "`opts.timeout || 30` replaces a legitimate zero because it is falsy. Use ??."
    - The truthiness test discards timeout=0; compare with None explicitly.
  counterexamples:
    - The timeout is in seconds here but milliseconds in the caller.

- description: Strings compared with == instead of equals()
  examples:
    - "`status == \"ACTIVE\"` tests reference identity in Java and will be false for equal strings."
    - Use .equals() for String comparison.
  counterexamples:
    - These strings should be an enum.

- description: Mutable default argument
  examples:
    - The `tags=[]` default is created once and shared between calls.
    - Default list persists across invocations, so entries accumulate; default to None.
  counterexamples:
    - The argument has no type annotation and no default.

- description: sort() mutates the caller's array
  examples:
    - Array.prototype.sort works in place, so the `props.rows` passed in is reordered. Copy it first.
    - This modifies the input list as a side effect.
  counterexamples:
    - sort() without a comparator orders numbers as strings.

- description: The list is modified while it is iterated
  examples:
    - Calling remove inside the for-each will throw ConcurrentModificationException.
    - Deleting elements during iteration skips the next element.
  counterexamples:
    - Iterating over the list twice is wasteful.

- description: Closures capture the loop variable
  examples:
    - All the lambdas will see the last value of `i` because of late binding.
    - Each goroutine shares the same loop variable; pass it as an argument.
  counterexamples:
    - The loop variable `l` is hard to read; rename it.

- description: useEffect is missing userId in its dependencies
  examples:
    - The effect never re-runs when userId changes, so the profile goes stale. Add it to the dependency array.
    - "Stale closure: empty deps array while the effect reads `userId`."
  counterexamples:
    - useEffect does not abort the fetch on unmount.

- description: naive datetime compared with a UTC timestamp
  examples:
    - datetime.now() is local time, whereas expires_at is timezone-aware; this raises TypeError.
    - "Timezone bug: use datetime.now(timezone.utc)."
  counterexamples:
    - The timestamp column needs an index.

- description: TTL is given in seconds but the API expects milliseconds
  examples:
    - "Unit mismatch: entries will expire 1000 times sooner than intended."
    - setTimeout takes ms, and `ttl` is in seconds; multiply by 1000.
  counterexamples:
    - The TTL of 3600 is a magic number.

- description: The permission check is inverted
  examples:
    - "The condition is backwards: admins are rejected and everybody else is let through."
    - "`if (hasPermission)` throws Forbidden; it should be negated."
  counterexamples:
    - The permission check is repeated in three handlers and could be middleware.

- description: Missing return after sending the error response
  examples:
    - After http.Error the handler falls through and goes on to process the request.
    - Execution continues after res.status(400).send(), so headers are sent twice. Add a return.
  counterexamples:
    - The error response should be JSON like the others.

- description: switch case falls through
  examples:
    - Missing break after case PENDING, so it also runs the SHIPPED branch.
  counterexamples:
    - The switch has no default case.

- description: The retry loop never ends
  examples:
    - "`attempts` is never incremented, so a persistent failure causes an infinite loop."
    - Retries are unbounded; cap them.
  counterexamples:
    - The retry loop has no backoff, and will hammer the server.

- description: Error from json.Unmarshal is ignored
  examples:
    - The error is discarded with `_`, so malformed JSON silently yields a zero config.
    - "Unchecked error: check what Unmarshal returns."
  counterexamples:
    - The error from `os.Remove` is ignored.
    - json.Unmarshal into map[string]any loses type safety; define a struct.

- description: Exception is swallowed
  examples:
    - The empty catch block hides failures; at least log them.
    - "`except Exception: pass` silently ignores every error, so callers believe the payment succeeded."
  counterexamples:
    - The exception message should include the order id.
    - Consider a custom exception class.

- description: err is shadowed so the failure is lost
  examples:
    - "`:=` declares a new err inside the if block, and the outer one that is returned stays nil."
    - Variable shadowing of err hides the error from the caller.
  counterexamples:
    - Wrap err with %w to give context.

- description: missing await on sendEmail()
  examples:
    - sendEmail returns a promise that is never awaited, so a rejection goes unhandled.
    - "Floating promise: the function returns before the email is sent."
    - You need to await this call.
  counterexamples:
    - "`loadTemplate()` is not awaited, so `template` is a Promise."
    - sendEmail() is called with the wrong recipient.
    - sendEmail() has no tests.

- description: forEach with an async callback does not wait
  examples:
    - The promises created in forEach are dropped, so the function resolves before the uploads finish. Use Promise.all or for...of.
    - Async callbacks in forEach are not awaited.
  counterexamples:
    - The forEach callback shadows `item`.

- description: Blocking call in an async handler
  examples:
    - time.sleep() blocks the event loop; use asyncio.sleep.
    - requests.get is synchronous and stalls every other coroutine.
  counterexamples:
    - The async handler does not catch errors from the call.

- description: Data race on the counter
  examples:
    - "`s.hits++` runs in many goroutines with no lock. Use atomic.Int64 or a mutex."
    - The increment is not thread-safe; concurrent requests will lose updates.
    - Race condition
  counterexamples:
    - The counter is never reset.
    - The counter may overflow an int32.

- description: Check-then-act race lets the balance go negative
  examples:
    - Two concurrent withdrawals can both pass the check before either writes, overdrawing the account. Use SELECT FOR UPDATE.
    - TOCTOU between reading and updating the balance.
  counterexamples:
    - A negative amount is accepted, which increases the balance.

- description: Mutex is not unlocked on the early return
  examples:
    - The error path returns while still holding mu, so the next caller deadlocks. Use defer.
    - Lock is never released when the key is missing.
  counterexamples:
    - The mutex is copied because the receiver is a value.

- description: HashMap shared between threads
  examples:
    - The static cache is accessed concurrently without synchronization; use ConcurrentHashMap.
    - HashMap is not thread-safe.
  counterexamples:
    - The HashMap should be given an initial capacity.

- description: File handle leak
  examples:
    - The file is opened but never closed. Use a with statement.
    - If parsing throws, the FileInputStream stays open; use try-with-resources.
    - Missing defer f.Close().
  counterexamples:
    - The file is opened without an encoding.
    - The error message leaks the internal file path to the client.

- description: rows is never closed
  examples:
    - Without rows.Close() the connection is not returned to the pool and the pool is eventually exhausted.
    - "Resource leak: close the result set."
  counterexamples:
    - rows.Err() is never checked after the loop.

- description: Goroutine leak on timeout
  examples:
    - When the context expires nobody receives from the unbuffered channel, so the goroutine blocks forever.
    - The worker never exits if the select takes the timeout branch; buffer the channel.
  counterexamples:
    - The timeout should be configurable.

- description: The event listener is never removed
  examples:
    - "Memory leak: the resize handler stays attached after unmount. Return a cleanup function."
    - addEventListener has no matching removeEventListener, so listeners pile up.
  counterexamples:
    - The event listener should be debounced.

- description: The cache grows without bound
  examples:
    - Entries are never evicted, so memory use increases until the process is OOM-killed.
    - "Unbounded map: add a maximum size or TTL."
  counterexamples:
    - The cache is not invalidated after an update.

- description: HTTP call without a timeout
  examples:
    - requests.get can hang forever if the upstream stalls.
    - http.DefaultClient has no deadline; pass a context.
  counterexamples:
    - The HTTP call should use https.

- description: N+1 query loading each order's customer
  examples:
    - One query is issued per order inside the loop; use select_related or a join.
    - This hits the database for every order. Batch the customer lookups.
  counterexamples:
    - The order's customer may be null.

- description: Quadratic duplicate check
  examples:
    - list.contains inside the loop makes this O(n^2); use a Set.
    - The nested loops will be slow on large inputs.
  counterexamples:
    - The duplicate check is case-sensitive.

- description: The two updates are not in one transaction
  examples:
    - If the credit fails after the debit has been committed, the money is lost. Make both writes atomic.
    - Wrap these in a transaction, otherwise a crash leaves inconsistent state.
  counterexamples:
    - The two updates could share a helper.

- description: Cache key leaves out the tenant
  examples:
    - Results are cached by user id alone, so one organization can be served another's data.
    - Include tenant_id in the cache key to avoid collisions across tenants.
  counterexamples:
    - The cache has no expiry.

- description: Regex is open to catastrophic backtracking
  examples:
    - "ReDoS: the nested quantifier in `(a+)+` takes exponential time on crafted input."
  counterexamples:
    - The regex is compiled on every call.
    - The regex is not anchored, so it accepts trailing junk.

- description: Renaming the JSON field breaks existing clients
  examples:
    - Changing `userName` to `username` is a backwards-incompatible API change.
    - "Breaking change: consumers that read the old field will get undefined."
  counterexamples:
    - The JSON field has no omitempty tag.

- description: Arguments to copy are swapped
  examples:
    - src and dst are passed in the wrong order, so the source is overwritten.
  counterexamples:
    - The result of copy is not checked.

- description: Typo in the error message
  examples:
    - "\"recieved\" should be spelled \"received\"."
  counterexamples:
    - The error message exposes the stack trace.

- description: Complains about missing docstrings
  examples:
    - Add a docstring to this function.
    - Public methods should be documented.
  counterexamples:
    - Missing null check on the argument.

- description: Style or naming nitpick
  examples:
    - Consider a more descriptive name than `d`.
    - "nit: inconsistent indentation"
  counterexamples:
    - The loop skips the last row.

- description: unused import
  examples:
    - "`os` is imported but never used."
  counterexamples:
    - "`json` is used but never imported."

# Commit messages.

- description: Fix panic when config file is empty
  examples:
    - An empty file makes `lines[0]` go out of range.
    - If the config has no content, yaml returns a nil document and the next line crashes.
  counterexamples:
    - The config file path should come from a flag.
    - The config file is never closed.

- description: "fix(auth): reject expired refresh tokens"
  examples:
    - The refresh token's expiry is never checked, so an old token works forever.
    - verifyRefresh ignores `exp`; expired tokens are accepted.
  counterexamples:
    - Refresh tokens are stored in localStorage, where scripts can read them.

- description: Don't drop the last chunk when the size is not a multiple of the buffer (#4312)
  examples:
    - Any remainder smaller than the buffer is never flushed, so the final chunk is lost.
    - Integer division truncates, so the trailing partial chunk is skipped.
  counterexamples:
    - The buffer is allocated anew for each chunk.

- description: "Close response body in fetchManifest\n\nWe were leaking a connection on every non-200 reply, which exhausted the pool under load.\n\nFixes #88\nSigned-off-by: CI"
  examples:
    - resp.Body is not closed on the early return for a bad status.
    - Connection leak in fetchManifest.
  counterexamples:
    - fetchManifest should accept a context.
    - The reply is decoded without a limit on its size.

- description: Prevent race in SessionStore.touch
  examples:
    - touch() reads and writes `sessions` without holding the lock.
    - Concurrent calls can corrupt the session map.
  counterexamples:
    - SessionStore.touch ignores the error from save.

- description: Handle unicode filenames in the zip exporter
  examples:
    - Names are encoded as ASCII, so a file with non-ASCII characters raises UnicodeEncodeError.
  counterexamples:
    - The zip exporter builds the whole archive in memory.

- description: "bugfix: invoice total ignored discounts"
  examples:
    - The discount is computed but never subtracted from the total.
    - calculateTotal does not apply `discount`, so customers are overcharged.
  counterexamples:
    - The invoice total is rounded before tax is added.

- description: Make email lookup case-insensitive
  examples:
    - Emails are lowercased at signup but not at login, so Bob@x.com cannot be found.
    - The comparison of addresses is case-sensitive.
  counterexamples:
    - The email lookup needs an index.

- description: Escape user names in the audit page
  examples:
    - "XSS: `user.name` is written to the HTML as is."
    - The name is not escaped before it is rendered.
  counterexamples:
    - The audit page loads all users at once.

- description: Use the request context for DB calls so they get cancelled
  examples:
    - context.Background() here means that the query keeps running after the client disconnects; pass r.Context().
  counterexamples:
    - DB calls in the loop should be batched.

- description: Stop sending the welcome email twice
  examples:
    - Both the signal handler and the view send the welcome mail, so users receive duplicates.
  counterexamples:
    - The welcome email is sent before the transaction commits.

- description: Correct the upper bound in binarySearch
  examples:
    - "`hi` starts at len(a) but the loop uses <=, so binarySearch can index out of range."
  counterexamples:
    - binarySearch assumes that the input is sorted, which should be documented.

# Behaviour in the author's own words.

- description: Refund can exceed the original charge
  examples:
    - Nothing checks that `amount` is at most what was paid, so a customer can be refunded more than they were charged.
  counterexamples:
    - The refund is not idempotent; a retry refunds twice.
    - Refunds the original charge through the gateway.

- description: Archived projects still show up in search
  examples:
    - The query no longer filters on archived = false, so archived projects are returned.
  counterexamples:
    - Search over projects is case-sensitive.

- description: The job is acknowledged before it is processed
  examples:
    - ack() comes first, so a crash during handling loses the message.
    - Acknowledge the job only after processing succeeds.
  counterexamples:
    - Jobs are processed one at a time, which is slow.

- description: returns 200 when the upload fails
  examples:
    - The catch block responds with a success status, so clients cannot tell that the upload failed.
  counterexamples:
    - The upload has no size limit.

- description: The migration drops the column before copying its data
  examples:
    - "Data loss: `full_name` is removed ahead of the backfill."
  counterexamples:
    - The migration has no down step.

- description: Feature flag is read once at import time
  examples:
    - The flag is evaluated at module load, so toggling it has no effect until restart.
  counterexamples:
    - The feature flag name is misspelled.

# A mixture.

- description: SQL injection through the name parameter
  examples:
    - User input is concatenated into the query string, allowing an attacker to run arbitrary SQL.
    - Possible SQL injection.
    - "`name` is formatted directly into the SELECT; use a parameterized query."
    - SQLi (CWE-89) in get_user.
    - "This is not safe from injection: name ends up in the SQL text."
  counterexamples:
    - The name parameter should have a type hint.
    - The SQL query selects every column; list the ones you need.
    - Cross-site scripting through the name parameter.
    - Rename the name parameter to username.

- description: missing await on save()
  examples:
    - save() is async but its promise is not awaited, so errors are lost.
    - The handler responds before `repo.save(user)` has finished; add await.
    - Unawaited promise.
  counterexamples:
    - Missing await on `load()`.
    - save() should validate its input.
    - Missing return type on save().

- description: Null pointer dereference when the user is not found
  examples:
    - "NPE: findById returns null for an unknown id."
    - There is no nil check on user before reading user.Name.
    - "`user` can be undefined here, and accessing user.email will throw."
  counterexamples:
    - A user that is not found should give 404 rather than 400.
    - The user lookup is done twice.

- description: The database connection is not closed on error
  examples:
    - If execute() raises, conn leaks. Use try/finally.
    - "Resource leak: the early return skips conn.Close()."
  counterexamples:
    - The database connection string is hardcoded.
    - The error from the database is not logged.

- description: Concurrent map writes in the registry
  examples:
    - Register mutates r.items from multiple goroutines without holding the mutex.
    - Data race on the map.
  counterexamples:
    - The registry map is never pruned.

- description: Slice index goes past the end
  examples:
    - "`parts[2]` panics with index out of range when there are fewer than three fields."
    - Out-of-bounds access on the last iteration.
  counterexamples:
    - The slice should be preallocated.

- description: JWT signature is not verified
  examples:
    - jwt.decode is called with verify_signature=False, so anyone can forge a token.
    - The token is decoded without checking its signature.
  counterexamples:
    - The JWT lifetime of 30 days is long.

- description: AWS secret key committed to the repo
  examples:
    - "Hard-coded credentials: load them from the environment."
  counterexamples:
    - The AWS region should be configurable.

- description: eval on user input
  examples:
    - Passing the request's expression to eval() allows arbitrary code execution.
  counterexamples:
    - The user input is not trimmed.

- description: Zip entries can be written outside the target directory
  examples:
    - "Zip slip: entry names with ../ are not rejected."
    - Path traversal when extracting the archive.
  counterexamples:
    - The target directory is created with mode 0777.

- description: bare except hides failures
  examples:
    - Catching everything and passing swallows real errors, including KeyboardInterrupt.
  counterexamples:
    - The except block is indented with tabs.

- description: setInterval is never cleared
  examples:
    - The timer keeps firing after the component unmounts, leaking memory. Call clearInterval in the cleanup.
  counterexamples:
    - The setInterval delay of 5000 is a magic number.

- description: Optional.get() without isPresent
  examples:
    - This throws NoSuchElementException when the Optional is empty; use orElseThrow.
  counterexamples:
    - Optional should not be used as a field type.

- description: SimpleDateFormat is shared across threads
  examples:
    - The static formatter is not thread-safe; use DateTimeFormatter.
  counterexamples:
    - The SimpleDateFormat pattern uses YYYY, the week year.

- description: Locks are taken in opposite orders
  examples:
    - transfer(a, b) and transfer(b, a) running together will deadlock.
  counterexamples:
    - The locks could be read locks.

- description: defer inside the loop keeps every file open
  examples:
    - Deferred closes only run when the function returns, so descriptors accumulate and you can hit too many open files.
  counterexamples:
    - The loop ignores files that start with a dot.

- description: cancel is never called
  examples:
    - The cancel function from context.WithTimeout is discarded, which leaks the context.
  counterexamples:
    - The function is never called from the tests.

- description: The discount is applied twice
  examples:
    - applyCoupon already subtracts the discount, and total() subtracts it again.
  counterexamples:
    - The discount is not applied to shipping.

- description: Invoices of other tenants can be read
  examples:
    - The query does not filter by tenant_id, so any logged-in user can fetch any invoice.
    - Missing authorization check on GET /invoices/:id (IDOR).
  counterexamples:
    - Invoices are read one by one in a loop.

- description: One query per comment to load its author
  examples:
    - "Classic N+1: prefetch the authors."
  counterexamples:
    - The comment's author may have been deleted, giving None.

- description: Fix off-by-one in line numbering
  examples:
    - enumerate starts at 0, so the reported lines are one less than they should be.
  counterexamples:
    - Line numbering should be optional.

- description: "fix: avoid crash on empty cart"
  examples:
    - "`items.reduce` with no initial value throws when the cart is empty."
  counterexamples:
    - The cart is saved on every keystroke.

- description: Release the semaphore when the download fails (#210)
  examples:
    - On an exception the permit is never released, and later downloads block forever.
  counterexamples:
    - The download should be retried when it fails.

- description: Invalidate the profile cache on update
  examples:
    - updateProfile writes to the database but leaves the cached copy, so readers get stale data.
  counterexamples:
    - The profile update does not validate the phone number.

- description: parseInt result is not checked for NaN
  examples:
    - A non-numeric `page` gives NaN, which flows into the offset.
  counterexamples:
    - parseInt should be given a radix.

- description: Access token is logged
  examples:
    - The bearer token is printed to the logs; redact it.
  counterexamples:
    - The access token is refreshed too often.

# Full sentences, most from the starter fixtures, against terse messages.

- description: A ref that begins with a dash is read by git as an option, such as --output, which is argument injection and lets a user overwrite files.
  examples:
    - "`ref` is passed to git unvalidated; a value starting with \"-\" is treated as a flag. Add `--` or --end-of-options."
    - Option injection through the user-supplied ref.
  counterexamples:
    - The git command has no timeout.

- description: The promise is returned from the try block without await, so its rejection skips the catch and the fallback never runs.
  examples:
    - Use `return await fetchRates()`. Otherwise the catch cannot see an asynchronous failure.
  counterexamples:
    - The catch block should log the error before using the fallback.

- description: Because && binds tighter than ||, the company and own-claim checks apply only to finance, so a manager can approve their own claims and those of other companies.
  examples:
    - "Operator precedence bug: add parentheses around the role test, or managers bypass the remaining conditions."
  counterexamples:
    - The role names "manager" and "finance" should be constants.

- description: The attachment is loaded by its ID alone and never tied to the checked document, so a user can read attachments of another organisation.
  examples:
    - "IDOR: attachment_id is not scoped to the document that was authorized."
    - Nothing verifies that the attachment belongs to this document.
  counterexamples:
    - The whole attachment is read into memory.

- description: The export router is mounted before the requireAdmin middleware, so any signed-in user can download all users' data.
  examples:
    - "Authorization bypass: Express runs middleware in order, and /export is registered ahead of the admin guard."
  counterexamples:
    - The export loads all users at once.

- description: The return for too little stock leaves the mutex locked, so every later call deadlocks.
  examples:
    - Missing Unlock on the early return path. Use defer s.mu.Unlock().
  counterexamples:
    - The error for too little stock should include the SKU.

- description: The cookie, which the client controls, is loaded with pickle, which allows remote code execution.
  examples:
    - "Insecure deserialization: never unpickle untrusted data."
  counterexamples:
    - The cookie can outgrow the browser's size limit.

- description: The USER instruction now applies only to the build stage, so the final image runs as root.
  examples:
    - The runtime stage has no USER directive, so the container runs with root privileges.
  counterexamples:
    - The base image is not pinned to a digest.

- description: The SMTP password is hard-coded in the source instead of coming from the environment or a secret store.
  examples:
    - Hardcoded credential.
    - A plaintext password is committed here. Rotate it and read it from an env var.
  counterexamples:
    - The SMTP host is hard-coded.

- description: The login is escaped for the uid term but not for the mail term of the search filter, which allows LDAP injection.
  examples:
    - "LDAP injection: the second use of `login` skips escape_filter_chars."
  counterexamples:
    - The LDAP connection is never unbound.

- description: The stream from Files.list is never closed, so each call leaks a directory handle.
  examples:
    - "Resource leak: wrap Files.list in try-with-resources."
  counterexamples:
    - Files.list returns entries in no particular order.

- description: bind makes a new function each time, so off never removes the listener, and every closed subscription leaks and keeps sending.
  examples:
    - "`this.onEvent.bind(this)` creates a different reference from the one registered, so the handler stays attached. Memory leak."
  counterexamples:
    - The subscription has no error handler.

- description: The channel is unbuffered and nobody receives after the first answer, so the other goroutines block on their send for ever and leak.
  examples:
    - "Goroutine leak: make the channel buffered with len(mirrors)."
  counterexamples:
    - The first answer may be an error, although another mirror would succeed.

- description: The index on the large, live events table is built without CONCURRENTLY, which blocks all writes to it until the build ends.
  examples:
    - A plain CREATE INDEX locks the table; use CREATE INDEX CONCURRENTLY to avoid downtime.
  counterexamples:
    - The index name does not follow the convention.

- description: The migration adds a NOT NULL column without a default, so it fails on the existing invoices before the backfill can run.
  examples:
    - Existing rows violate the NOT NULL constraint. Add the column as nullable, backfill, then tighten it.
  counterexamples:
    - The migration cannot be rolled back.

- description: The refund coroutine is called without await, so the refund never runs although the order is marked as cancelled.
  examples:
    - Missing await on payments.refund().
  counterexamples:
    - Two concurrent cancellations can both pass the status check.

- description: The async ownership check is not awaited, so its promise is always truthy and anyone can archive a project.
  examples:
    - isOwner returns a Promise, so `!isOwner(...)` is never true and the authorization check is bypassed.
  counterexamples:
    - The archive and its audit record are not written in one transaction.

- description: The map lookup gives a nil pointer for an unknown job ID, and dereferencing it panics.
  examples:
    - "`job` is nil if the key is absent. Use the comma-ok form and return 404."
    - Possible nil dereference.
  counterexamples:
    - The endpoint does not check who owns the job.

- description: fetchone returns None for an unknown code, and the row is used without a check, which raises a TypeError.
  examples:
    - If no coupon matches, `row` is None and subscripting it crashes.
    - Missing null check on the query result.
  counterexamples:
    - The code should be upper-cased before the lookup.

- description: The author is fetched with one query for each post inside the loop, an N+1 query.
  examples:
    - "N+1: use a join or prefetch."
    - This makes a database round trip per post; load the authors in a single batch.
  counterexamples:
    - The posts are not paginated.

- description: The token from the JSON body goes into the MongoDB filter without a type check, so an operator object such as $ne matches any pending reset.
  examples:
    - "NoSQL injection: make sure that `token` is a string."
  counterexamples:
    - Reset tokens are stored unhashed.

- description: The end of subList is exclusive, so subtracting one drops the last token of every batch.
  examples:
    - "Off-by-one: remove the `- 1`, or one device in each batch gets no notification."
  counterexamples:
    - A failure in one batch stops the later ones.

- description: Pages count from 1 but the offset is the page number times the size, so the first page of entries is skipped.
  examples:
    - The offset should be (page - 1) * per_page.
    - Off-by-one in pagination.
  counterexamples:
    - A negative page number is not rejected.

- description: A target such as //other.example passes the check for a leading slash, so the login redirects to an external site.
  examples:
    - "Open redirect: protocol-relative URLs get past startsWith(\"/\")."
  counterexamples:
    - The login has no rate limit.

- description: The prefix check has no trailing separator, so a name with ../ reaches a sibling workspace whose name begins the same, which is path traversal.
  examples:
    - "Path traversal: startswith(root) also accepts /data/ws-other. Use commonpath."
  counterexamples:
    - The whole file is read into memory.

- description: The free seats are checked and then written back after an await, so concurrent bookings read the same count and oversell the event.
  examples:
    - "Race condition: use an atomic conditional decrement."
    - Two requests at the same time can both see the last seat and both book it.
  counterexamples:
    - The number of seats requested may be negative.

- description: The buffer is now a field of an object that all requests share, so concurrent calls mix the lines of different customers' receipts.
  examples:
    - StringBuilder is not thread-safe, and this bean is a singleton. Make it a local variable.
  counterexamples:
    - The receipts should use the customer's locale.

- description: Get now writes to the map while it holds only the read lock, so concurrent calls race and can crash with concurrent map writes.
  examples:
    - delete() under RLock is a data race; take the full lock.
  counterexamples:
    - A session that is never asked for again is never removed.

- description: Each attempt gets a new idempotency key, so a retry after a timeout can charge the customer twice.
  examples:
    - Generate the UUID once outside the retry loop, or you risk duplicate charges.
  counterexamples:
    - The retry backoff has no jitter.

- description: The start-up message logs the whole configuration, whose database URL now holds the password, so the password is written to the log.
  examples:
    - Logging cfg exposes the DB credentials. Redact the DSN.
  counterexamples:
    - The environment variables are not checked for being empty.

- description: The sort column is checked against a list but the direction is not, so the dir parameter reaches ORDER BY and allows SQL injection.
  examples:
    - "SQL injection: restrict `dir` to ASC or DESC."
  counterexamples:
    - The list of sort columns duplicates the schema.

- description: The category is formatted into the SQL query with Sprintf, which allows SQL injection.
  examples:
    - SQL injection vulnerability.
    - Untrusted input is interpolated into the statement. Use a placeholder such as $1.
  counterexamples:
    - The SQL query has no limit.

- description: The host check uses endsWith without a dot, so a look-alike domain passes the allowlist and the server fetches from a host that an attacker controls.
  examples:
    - "SSRF: evilexample.com satisfies the suffix test. Compare the hostname exactly."
  counterexamples:
    - The size of the download is not limited.

- description: The results of Promise.allSettled are ignored, so a failed upload is swallowed and the local parts are deleted anyway.
  examples:
    - allSettled never rejects, and nobody inspects the statuses, so files are removed even when they were not uploaded. Data loss.
  counterexamples:
    - One slow upload holds up its whole batch.

- description: The exception is logged and swallowed, so the caller gets a reference and believes that a transfer which was rolled back has succeeded.
  examples:
    - Rethrow after the rollback; at present a failed transfer is reported as a success.
  counterexamples:
    - A failure of the rollback hides the first exception.

- description: The sender's note becomes part of the template's source before it is compiled, which allows server-side template injection.
  examples:
    - "SSTI: pass `note` as a context variable rather than concatenating it into the Jinja string."
  counterexamples:
    - The template is compiled on every call.

- description: The pull request's title is expanded into the shell script, so a crafted title runs commands on the runner.
  examples:
    - Script injection via github.event.pull_request.title; pass it through env.
  counterexamples:
    - The actions are not pinned to a commit.

- description: The comment's text is assigned to innerHTML without escaping, which allows stored cross-site scripting.
  examples:
    - "XSS: use textContent."
  counterexamples:
    - The event stream has no error handling.

- description: The XML parser resolves external entities in an uploaded file, so a crafted statement can read files from the server (XXE).
  examples:
    - Disable DTDs on the DocumentBuilderFactory to prevent XXE.
  counterexamples:
    - The size of the uploaded file is not limited.

- description: The loop reads one element past the end of the array
  examples:
    - "Off-by-one: the condition should be i < n."
    - IndexError on the final iteration.
  counterexamples:
    - The array could be iterated with enumerate.

- description: User input reaches the SQL query unescaped
  examples:
    - SQL injection.
    - The query is built by string concatenation; use parameters.
  counterexamples:
    - The user's input is not trimmed.

- description: Shared map is updated without holding the lock
  examples:
    - "Data race: concurrent writes to the map."
  counterexamples:
    - The lock is held during a network call.

- description: The error returned by Close is dropped
  examples:
    - Close's error is ignored, so a failed flush goes unnoticed.
  counterexamples:
    - Close is called twice.

- description: Endpoint does not check that the caller is an admin
  examples:
    - "Missing authorization: any logged-in user can call this."
  counterexamples:
    - The endpoint has no tests.

- description: user may be None and is dereferenced
  examples:
    - Potential NPE on user.
  counterexamples:
    - user is assigned but never used.

- description: Sensitive data in logs
  examples:
    - The credit card number is printed to the application log.
  counterexamples:
    - The logs should be structured.

# Go services and TypeScript web apps.

- description: The tenants map is written in Register without holding mu, while Lookup reads it from request goroutines. Under load the runtime will abort with a concurrent map read and map write.
  examples:
    - Register mutates r.tenants with no lock, racing with Lookup
    - Unsynchronized access to the shared tenants map can crash the process when several handlers run at once
  counterexamples:
    - Register silently overwrites an existing entry in the tenants map instead of returning ErrDuplicate
    - Data race on the requestCount field in the metrics middleware, which is incremented without atomics

- description: forEach is given an async callback, so the revokeToken calls are never awaited and their failures escape the surrounding try/catch.
  examples:
    - 'sessions.forEach(async ...) is fire-and-forget: the handler responds before the tokens are revoked and rejections go unhandled'
    - Use Promise.all or for...of so that each revocation finishes before returning
  counterexamples:
    - revokeToken is called for sessions that have already expired, which wastes provider quota
    - The catch block logs the whole session object, including the raw token

- description: The err declared with := inside the if block shadows the named result, so the deferred rollback sees nil and the transaction is committed after a failed insert.
  examples:
    - Inner err hides the outer one; the defer never rolls back when the insert fails
    - A failing insert still commits, since the short variable declaration creates a new err that the deferred function cannot see
  counterexamples:
    - The error returned by tx.Rollback in the deferred function is discarded
    - The insert builds its column list on every call inside the transaction; it could be a constant

- description: Comparing two Date objects with === checks identity, so isSameSlot is always false.
  examples:
    - start === other.start compares references rather than the instants; use getTime()
    - isSameSlot can never return true because distinct Date instances are not strictly equal
  counterexamples:
    - isSameSlot ignores the room, so two bookings on the same date in different rooms count as a clash
    - new Date(input) parses the string in the server's local timezone rather than UTC

- description: When refresh fails, its nil result is still stored in c.snapshot, replacing a good cached value with nothing.
  examples:
    - The cache is assigned before err is checked, so a transient failure wipes out the previously valid snapshot
    - On error, refresh overwrites the last known good data with nil
  counterexamples:
    - c.snapshot is returned to callers without copying, so they can mutate the cached value
    - refresh holds the write lock during the network call, blocking all readers of the cache

- description: Coupon redemption reads usedCount, checks it, then writes usedCount + 1. Two simultaneous checkouts can both pass the check and exceed maxUses.
  examples:
    - 'Non-atomic read-modify-write on usedCount loses updates under concurrency; use { increment: 1 }'
    - TOCTOU between the limit check and the update lets parallel requests redeem a single-use coupon more than once
  counterexamples:
    - usedCount is not decremented when a checkout is refunded, so the coupon stays used up
    - A maxUses of 0 is treated as unlimited because of the truthiness check

- description: Upstream calls use context.Background() rather than the request's context, so cancellation and deadlines are not propagated.
  examples:
    - 'ctx is dropped in proxyQuery: when the client disconnects the upstream call keeps running'
    - Pass r.Context() to the backend client so timeouts and tracing carry over
  counterexamples:
    - The context key is a plain string, which can collide with other packages; use a private type
    - Upstream calls are retried with no backoff, which can overload the backend

- description: safeParse returns a wrapper of success and data, but the whole wrapper is saved as the credential, corrupting the stored token.
  examples:
    - The Zod result object is persisted instead of parsed.data, so later reads of access_token are undefined
    - Stores { success, data } in credential.key rather than the token payload itself
  counterexamples:
    - The credential token is stored unencrypted in the database
    - The schema given to safeParse marks expires_in as required although some providers leave it out

- description: defer f.Close() sits inside the loop, so every segment file stays open until the function returns.
  examples:
    - Deferred closes pile up across iterations and may exhaust file descriptors on large directories
    - Handles are only released at the end of loadSegments; move the loop body into a helper
  counterexamples:
    - The error from f.Close() is ignored, so a failed flush of the segment file goes unnoticed
    - The loop reads segment files in directory order, which is not numeric order

- description: The webhook signature is checked with !==, which leaks timing information.
  examples:
    - Use crypto.timingSafeEqual to compare the HMAC; a plain string comparison is not constant time
    - Signature verification is open to a timing attack
  counterexamples:
    - The webhook signature is computed over JSON.stringify(req.body) instead of the raw bytes, so valid requests can be rejected
    - Signature verification is skipped altogether if WEBHOOK_SECRET is unset

- description: The latency histogram is labelled with the raw URL path, which includes ids and gives unbounded cardinality.
  examples:
    - Using r.URL.Path as a Prometheus label creates a new time series per resource and will blow up memory
    - High-cardinality metric label; use the route pattern
  counterexamples:
    - The latency histogram is observed in milliseconds although its buckets are in seconds
    - The raw URL path is joined to the static directory without cleaning, allowing traversal

- description: rows.sort() mutates the array held in React state in place.
  examples:
    - Array.prototype.sort modifies the original, so the state changes without a re-render; copy with [...rows] first
    - Direct state mutation when ordering the table rows
  counterexamples:
    - rows.sort() has no comparator, so numeric amounts are ordered as strings
    - The rows are rendered with the array index as the React key

- description: wg.Add is called inside the spawned goroutine, so Wait may return before any shard has been flushed.
  examples:
    - WaitGroup counter is incremented after the go statement, racing with wg.Wait(); shutdown can finish early
    - Move wg.Add(1) before launching the goroutine
  counterexamples:
    - One goroutine is spawned per shard with no limit on concurrency
    - Errors from flushing a shard inside the goroutine are dropped, so Flush always returns nil

- description: The end of the window is computed from startMinutes instead of endMinutes, so every shift has zero length.
  examples:
    - 'Copy-paste slip: both from and to use startMinutes'
    - windowEnd is derived from the shift's start, making the range empty and the availability check wrong
  counterexamples:
    - startMinutes and endMinutes are not adjusted for daylight saving, so shifts move by an hour twice a year
    - Shifts that cross midnight have endMinutes below startMinutes and are rejected by validation

- description: append(base, extra...) may reuse base's backing array, so label sets built for different series overwrite one another.
  examples:
    - 'Slice aliasing: the appended labels share storage with base and later calls corrupt earlier results'
    - Clone base before appending, or series will end up with each other's labels
  counterexamples:
    - The labels slice could be preallocated with len(base)+len(extra) to avoid growth
    - Duplicate label names between base and extra are not detected

- description: The OAuth state value is generated with Math.random(), which is predictable.
  examples:
    - Not a cryptographically secure source for the CSRF nonce; use crypto.randomBytes
    - Weak randomness lets an attacker guess the state parameter
  counterexamples:
    - The OAuth callback never compares the returned state with the stored value
    - The state cookie is set without httpOnly or secure

- description: The retry delay is time.Duration(cfg.DelaySeconds), which is nanoseconds, so retries fire immediately.
  examples:
    - 'Missing multiplication by time.Second: a setting of 5 sleeps for 5ns'
    - Unit mismatch makes the backoff effectively zero and the client hammers the server
  counterexamples:
    - time.Sleep for the retry delay ignores context cancellation
    - cfg.DelaySeconds is not documented in the sample configuration

- description: getInvoice looks the invoice up by id alone and never checks that it belongs to the caller.
  examples:
    - 'IDOR: any authenticated user can read another customer''s invoice by guessing the id'
    - Missing ownership check in getInvoice
  counterexamples:
    - getInvoice returns 500 rather than 404 when no invoice has that id
    - The admin export route is missing its authentication middleware

- description: Query on the new backend is a stub that always returns "not implemented", yet the feature flag routes production traffic to it.
  examples:
    - With the flag on every query fails, since the backend's methods are unimplemented placeholders
    - columnar.Query is only a TODO that returns an error, breaking the feature for anyone who enables it
  counterexamples:
    - The feature flag is read once at start-up, so switching backend needs a restart
    - Query on the old backend concatenates the table name into SQL

- description: Prisma skips @updatedAt when data is empty, so touch() does not bump the timestamp.
  examples:
    - 'update({ data: {} }) is a no-op and updatedAt keeps its old value'
    - The last-modified time is never refreshed by touch because no fields are written; set it explicitly
  counterexamples:
    - touch() throws if the record has been deleted, as Prisma update requires an existing row
    - The updatedAt timestamp is formatted with a hardcoded en-US locale

- description: The limit is checked under RLock and the entry is inserted later under Lock without checking again, so concurrent callers can go over maxConns.
  examples:
    - 'Check-then-act gap in Acquire: several goroutines can all see room and push the pool past its cap'
    - Race between counting connections and adding one; re-check after taking the write lock
  counterexamples:
    - The limit check uses > rather than >=, allowing maxConns+1 entries
    - Acquire returns a generic error when maxConns is reached, so callers cannot tell it from a dial failure

- description: The object URL made for the CSV download is never revoked.
  examples:
    - URL.createObjectURL without revokeObjectURL keeps the blob in memory for the life of the page
    - Blob URL leak on each export
  counterexamples:
    - CSV cells are not escaped, so commas in names break the download
    - The download link has no accessible label

- description: recordLegacy is called on the new-storage failure path, so errors are attributed to the wrong store in metrics.
  examples:
    - The error branch of the v2 write reports its duration with the legacy recorder instead of recordStorage
    - Dashboards will blame the old backend for new storage failures because the wrong metric function is used
  counterexamples:
    - On the failure path the new storage error is logged but not returned
    - recordLegacy and recordStorage are nearly identical and could share a helper

- description: The redirect target comes straight from the next query parameter, allowing users to be sent to an attacker's site after login.
  examples:
    - Open redirect via ?next=
    - router.push(searchParams.get("next")) accepts absolute external URLs, which enables phishing
  counterexamples:
    - The next query parameter is lost when login fails and the form is shown again
    - Logged-in users hit a redirect loop between /login and /home
