# Pairs like those of fit.yaml. Neither weights nor vocabulary are fitted to
# them: to mend a mistake here, first move its entry to fit.yaml.

- description: Unsanitized markdown is inserted into the page
  examples:
    - The output of marked() goes to v-html with no sanitizer, which allows XSS.
    - Run the rendered markdown through DOMPurify; as it stands a post can inject scripts.
  counterexamples:
    - The markdown is parsed again on every render; memoize it.
- description: WaitGroup.Add is called inside the goroutine
  examples:
    - wg.Add(1) races with wg.Wait(), which may return before the goroutines start. Call Add before `go`.
  counterexamples:
    - The number of goroutines is unbounded.
- description: ticker is never stopped
  examples:
    - Missing `defer ticker.Stop()`, so the ticker leaks.
  counterexamples:
    - The ticker interval should come from the config.
- description: unchecked type assertion can panic
  examples:
    - "`v.(string)` panics if the value has another type; use the comma-ok form."
  counterexamples:
    - The type switch could be replaced by generics.
- description: append overwrites the caller's slice
  examples:
    - Both slices share one backing array, so this append clobbers the original's elements.
  counterexamples:
    - Preallocate the slice before you append in the loop.
- description: Integer division truncates the percentage
  examples:
    - done / total is computed on ints and is always 0 until the end; convert to float first.
  counterexamples:
    - The percentage is shown without a % sign.
- description: The transaction is not rolled back on error
  examples:
    - If the second insert fails we return without tx.Rollback(), leaving the transaction open.
  counterexamples:
    - The error from the transaction should be wrapped with context.
- description: Webhook secret is compared in non-constant time
  examples:
    - Use crypto.timingSafeEqual; === on the secret allows a timing attack.
  counterexamples:
    - The webhook secret is read from the environment on each request.
- description: CORS allows every origin with credentials
  examples:
    - Reflecting any Origin while Access-Control-Allow-Credentials is true lets other sites read the API as the user.
  counterexamples:
    - The credentials are logged at startup.
- description: request body is spread into the update, so role can be set
  examples:
    - "Mass assignment: a user can send role=admin in the body, and it is passed straight to update()."
  counterexamples:
    - The update does not return the new record.
- description: Session cookie lacks the HttpOnly flag
  examples:
    - The cookie is readable from JavaScript; set httpOnly and secure.
  counterexamples:
    - The session cookie name is duplicated in two files.
- description: equals is overridden without hashCode
  examples:
    - Equal objects will land in different HashMap buckets, as hashCode is not implemented.
  counterexamples:
    - equals has no @Override annotation.
- description: ExecutorService is never shut down
  examples:
    - Each call creates a new thread pool and leaks its threads; call shutdown().
  counterexamples:
    - The ExecutorService should have named threads.
- description: InterruptedException is swallowed
  examples:
    - The catch block ignores the interrupt; restore the flag with Thread.currentThread().interrupt().
  counterexamples:
    - The sleep duration is a magic number.
- description: generator is consumed twice
  examples:
    - "`rows` is a generator, so after sum() has exhausted it the second loop sees nothing."
  counterexamples:
    - The generator has no return annotation.
- description: yaml.load on uploaded files
  examples:
    - Unsafe deserialization; use yaml.safe_load.
  counterexamples:
    - Uploaded files are never deleted.
- description: assert is used to check permissions
  examples:
    - Asserts are stripped under -O, which would bypass this authorization check.
  counterexamples:
    - The permissions list could be a set.
- description: state is mutated directly so React does not re-render
  examples:
    - items.push modifies the state array in place; setItems gets the same reference and nothing renders.
  counterexamples:
    - The initial state is recomputed on each render.
- description: JSON.parse can throw on malformed input
  examples:
    - Invalid JSON from localStorage raises an uncaught SyntaxError. Wrap it in try/catch.
  counterexamples:
    - The result of JSON.parse is typed as any.
- description: month is zero-based
  examples:
    - getMonth() returns 0 for January, so the label is off by one.
  counterexamples:
    - The month names are not translated.
- description: "fix(api): return 404 for unknown projects"
  examples:
    - For a project that does not exist, `project` is null and the handler crashes with a 500 instead of a 404.
  counterexamples:
    - The projects endpoint is not paginated.
- description: Avoid deadlock when flushing from a callback
  examples:
    - flush() takes the lock that the callback's caller already holds, and the mutex is not reentrant, so it hangs.
  counterexamples:
    - The flush callback is not documented.
- description: Use the new price when a plan is upgraded
  examples:
    - After an upgrade the invoice is still computed from the old plan's price.
  counterexamples:
    - The plan upgrade sends no confirmation email.
- description: Fix typo in environment variable name
  examples:
    - DATABSE_URL is misspelled, so the setting is never picked up.
  counterexamples:
    - The environment variable has no default.
- description: Limit upload size
  examples:
    - The upload is read into memory with no size cap, so a huge file can exhaust RAM.
  counterexamples:
    - The upload's content type is trusted.
