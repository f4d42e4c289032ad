# Model-written and model-labelled pairs about imaginary Go services and
# TypeScript web apps. Each wrong message is about the same code, or is the same
# kind of defect elsewhere. No weights are fitted to them: to mend a mistake
# here, first move its entry to fit.yaml.

- description: resp.Body is not closed when the status is not 200
  examples:
    - The early return on a non-OK status in fetchManifest leaks the HTTP connection because the deferred Close comes after it
    - Response body leak on the error path
  counterexamples:
    - resp.Body is read with io.ReadAll without a size limit, so a large response can exhaust memory
    - Only status 200 is treated as success; 204 and 206 are reported as errors

- description: 'The check uses && where it needs ||: a user must be both billing admin and workspace owner to edit the plan, although either role is meant to be enough.'
  examples:
    - canEditPlan requires isBillingAdmin and isOwner at the same time, so owners who are not billing admins are wrongly denied
    - 'Permission condition is too strict: AND should be OR for the admin/owner roles'
  counterexamples:
    - isBillingAdmin and isOwner each query the membership table, so the plan page makes two round trips where one would do
    - The deleteWorkspace route has no permission check, so any signed-in user can call it

- description: The worker goroutine blocks forever sending on the unbuffered results channel once the caller has timed out.
  examples:
    - 'Goroutine leak: after ctx.Done() fires nobody receives from results, so the sender hangs'
    - Give the channel a capacity of 1, otherwise each timeout strands a goroutine
  counterexamples:
    - The worker goroutine has no recover, so a panic in the callback takes down the server
    - The timeout passed by the caller is hardcoded to 5 seconds and should be configurable

- description: useEffect omits projectId from its dependency array, so the board keeps showing the previous project's cards after navigation.
  examples:
    - The effect only runs on mount; switching projects does not refetch and stale cards stay on screen
    - Missing projectId dependency in useEffect
  counterexamples:
    - The fetch in useEffect has no error handling, so the board spins forever if the cards request fails
    - projectId is interpolated into the URL without encodeURIComponent

- description: Routine progress messages in the compactor are logged at Error level, which will page on-call and bury real failures.
  examples:
    - log.Error is used for what is plainly debug output in compact(); lower it to Debug
    - Leftover diagnostic logging at error severity will flood production logs
  counterexamples:
    - The compactor drops the error from os.Remove without logging it
    - 'The log message in the compactor has a typo: "compation"'

- description: Invite emails are compared case-sensitively against the blocklist, so changing the capitalisation bypasses it.
  examples:
    - blocked.includes(email) does not lowercase the input; Foo@Example.com slips past the block list
    - Normalize the address before the deny-list lookup, as mixed-case variants are not caught
  counterexamples:
    - The blocklist is re-read from the environment and split for each invite email
    - Duplicate emails in one request are not removed, so the same person is invited twice

- description: The page offset is computed as page * size although pages start at 1, so the first page of results is never returned.
  examples:
    - 'Off-by-one in pagination: should be (page-1)*size'
    - Requesting page 1 skips the first `size` rows
  counterexamples:
    - size has no upper bound, so a client can request a page with millions of results
    - 'Off-by-one in the retry loop: it makes maxAttempts+1 attempts'

- description: The deleteMany filter's second OR branch has no userId, so it removes expired drafts belonging to every user.
  examples:
    - 'The where clause is too broad: the expiresAt condition is not scoped to the current user and wipes other people''s drafts'
    - Cleanup deletes all accounts' expired drafts, not only the caller's
  counterexamples:
    - deleteMany on drafts filters by expiresAt, which has no index and will scan the table
    - The count returned by deleteMany is ignored, so the user is not told how many drafts were removed

- description: Store.Put gained a ttl parameter but memStore and the test fake still have the old signature, so they no longer satisfy the interface.
  examples:
    - memStore does not implement Store after the change to Put; the package will not compile
    - Implementations were not updated for the new ttl argument, breaking the build
  counterexamples:
    - A ttl of zero passed to Store.Put expires the entry at once instead of meaning no expiry
    - memStore.Put keeps the caller's byte slice without copying it

- description: '`quantity || 1` replaces a legitimate quantity of 0 with the default.'
  examples:
    - Zero is falsy, so setting the quantity to zero silently becomes one; use ??
    - The logical OR fallback makes it impossible to order 0 of a line item
  counterexamples:
    - quantity is not validated, so negative values produce a negative total
    - The default quantity of 1 is a magic number repeated in three components

- description: The unchecked type assertion claims["org"].(string) panics for tokens that lack the claim.
  examples:
    - A JWT without org crashes the handler; use the comma-ok form
    - Asserting the org claim to string without checking will panic at runtime
  counterexamples:
    - The org claim is trusted before the token's signature has been verified
    - cfg.TLS is dereferenced without a nil check and panics when TLS is not configured

- description: The error text says "could not enable notifications" in the endpoint that disables them.
  examples:
    - Copy-pasted message in the disable handler mentions enabling, which is misleading
    - 'Wrong wording in the failure response: it should say disable'
  counterexamples:
    - The endpoint that disables notifications returns 200 even when the update throws an error
    - The enable notifications button is not disabled while the request is pending

- description: The permission cache key leaves out the org ID, so a user's grants in one organization are served for another.
  examples:
    - Keying only on userID causes cross-tenant collisions in the permissions cache
    - Cached authorization results leak between orgs since orgID is not part of the key
  counterexamples:
    - The permission cache is not invalidated when a grant is revoked, so the user keeps access until the TTL
    - The org ID is parsed with Atoi and the error is ignored

- description: members[0].email is read without checking that the team has any members.
  examples:
    - 'An empty members array throws TypeError: cannot read properties of undefined'
    - Possible crash for teams with no members; use optional chaining on the first element
  counterexamples:
    - members[0] is assumed to be the team owner, but the query has no orderBy
    - Each member's email is exposed in the public team response

- description: Export returns early when the encoder fails without releasing s.mu, and every later call hangs.
  examples:
    - Missing Unlock on the error path leads to deadlock; use defer
    - The mutex stays locked if Encode returns an error
  counterexamples:
    - Export has a value receiver, so s.mu is copied and protects nothing
    - The encoder error in Export is returned without wrapping, losing context

- description: The resize listener added in useChartSize is never removed on unmount.
  examples:
    - The effect returns no cleanup, so window handlers accumulate and leak memory
    - Missing removeEventListener in useChartSize
  counterexamples:
    - The resize listener in useChartSize is not debounced and re-renders on each pixel
    - useChartSize reads window during server rendering and throws

- description: The test sleeps 100ms and then assumes the watcher has fired, which will be flaky on slow CI.
  examples:
    - Fixed time.Sleep for synchronization makes TestWatcher nondeterministic; use require.Eventually
    - Timing-dependent test may fail intermittently
  counterexamples:
    - The test never stops the watcher, leaking it into later tests
    - No test covers the watcher when the file is deleted

- description: hasAccess is async but is called without await in the if, so the condition is a promise and always truthy.
  examples:
    - The guard never rejects anyone because it tests a pending Promise rather than its boolean result
    - Un-awaited hasAccess() bypasses authorization
  counterexamples:
    - hasAccess returns true for archived projects, contrary to its doc comment
    - sendReceipt is not awaited, so its failure becomes an unhandled rejection

- description: rows.Err() is never checked after the scan loop, so a dropped connection yields a truncated list with no error.
  examples:
    - Iteration errors are silently lost and ListJobs returns partial results as success
    - Check rows.Err once rows.Next returns false
  counterexamples:
    - rows is never closed when Scan fails, leaking the connection
    - The scan loop runs a separate owner query for each job

- description: The migration adds a required region column with no default, which fails on tables that already have rows.
  examples:
    - ALTER TABLE ... ADD region NOT NULL will error in production as existing records have no value; backfill first
    - Non-nullable column without a default breaks the deploy on a populated database
  counterexamples:
    - The region column is filtered on often but the migration adds no index
    - The migration has no down step to drop the region column

- description: UpdateRule returns the same 500 for a missing rule as for a database failure; sql.ErrNoRows should map to 404.
  examples:
    - Not-found is reported to clients as an internal server error
    - Wrong HTTP status when the rule does not exist in UpdateRule
  counterexamples:
    - UpdateRule sends the raw database error to the client, disclosing schema details
    - UpdateRule does not return after writing the 400, so it goes on to save the invalid rule

- description: The items rendered by tags.map have no key prop.
  examples:
    - React will warn and may reconcile wrongly since each Chip in the list lacks a unique key
    - Missing key on the mapped tag elements
  counterexamples:
    - tags may be undefined while loading, so tags.map throws
    - The translation key for the tags heading is missing from en.json

- description: Integer division happens before the conversion to float64, so the hit ratio is always 0 or 1.
  examples:
    - float64(hits/total) truncates; cast the operands first
    - The cache hit percentage loses its fractional part since both values are ints
  counterexamples:
    - The hit ratio divides by total without checking for zero, which panics before the first request
    - hits is read without atomic.Load when computing the ratio

- description: The order and its line items are written in separate calls outside a transaction, so a failure in between leaves an order with no items.
  examples:
    - Wrap both creates in prisma.$transaction to avoid partial writes
    - 'createOrder is not atomic: if inserting the items throws, an orphaned order remains'
  counterexamples:
    - Line items are inserted one at a time in a loop; use createMany
    - The order total is taken from the client rather than computed from its line items
