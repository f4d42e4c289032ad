# Pairs like those of fit.yaml, on which no weight is fitted.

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
