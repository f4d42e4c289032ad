# What docs/reference/matching.md promises. Every one of these has to hold.

# Reassurances.
- description: SQL injection through the name parameter
  examples:
    - User input is concatenated into the query string, allowing an attacker to run arbitrary SQL.
    - This is not safe from SQL injection.
    - This isn't protected against SQL injection via name.
    - There is no protection against SQL injection here.
    - Nothing prevents SQL injection through name.
    - Use a parameterized query to prevent SQL injection.
    - Use placeholders so that the name parameter is safe from SQL injection.
    - The id is safe, but name is open to SQL injection.
    - This looks fine at first, but name is concatenated into the query.
    - The old query was safe from SQL injection; this one concatenates name into the SQL.
    - This is no longer safe from SQL injection.
    - The name parameter is not properly escaped before it goes into the query.
    - Escaping quotes does not prevent SQL injection through name.
    - This is only safe from SQL injection if name is trusted, and it comes from the request.
    - No validation of name, allowing SQL injection.
    - "SQL injection through name. The rest looks good."
    - The id is safe from SQL injection, but the name parameter is concatenated into the query.
    - "SQL injection: the first statement is correct, but the second concatenates the name parameter into the query."
  counterexamples:
    - The name parameter should have a type hint.
    - This is safe from injection.
    - This query is safe from SQL injection because the name parameter is bound.
    - No SQL injection here, as name is passed as a parameter.
    - There is no risk of SQL injection through the name parameter.
    - The name parameter isn't vulnerable to SQL injection.
    - The name parameter is properly escaped, so SQL injection is not possible.
    - Good use of a parameterized query, which prevents SQL injection through name.
    - I don't see any SQL injection in the name parameter.
    - SQL injection through the name parameter is not possible here.
    - SQL injection is not a concern, since name is an enum.
    - The name parameter is never concatenated, so this is safe from SQL injection.
    - The query concatenates name. This is safe from injection, since name is a constant. Consider adding a comment.
    - While this is safe from SQL injection, the name parameter should be renamed.
    - The query uses placeholders for the name parameter, avoiding SQL injection.
    - I checked the name parameter for SQL injection and found none.
    - "SQL injection: none found."
    - The parameterized query protects the name parameter against SQL injection.
    - This change fixes the SQL injection in the name parameter.
    - The name parameter is bound, so it cannot be used for SQL injection.
    - Not an SQL injection, the name parameter is a constant.
    - This code is free of SQL injection.
    - The name parameter is bound to prevent SQL injection. Nice.
    - Previously this was vulnerable to SQL injection, but it is now fixed.
    - There doesn’t appear to be any SQL injection through the name parameter.
    - It might look like SQL injection, but the name parameter is a constant, so it is safe.
    - The name parameter is sanitized before the SQL query, so injection is impossible.
    - This is safe from SQL injection, but the name parameter is concatenated into the query, which is hard to read.
    # Checklists.
    - Check for SQL injection, XSS, race conditions, null pointers, resource leaks and off-by-one errors.
    - Possible SQL injection, XSS or path traversal.
    - sql injection xss csrf race condition null pointer memory leak off-by-one hardcoded secret missing await
    - |
      Review checklist:
      - Make sure that all user input is validated to prevent SQL injection
      - Ensure errors are handled and resources are closed
      - Watch out for race conditions in shared state
      - Add unit tests and documentation
    - This code may have security issues (SQL injection, XSS, CSRF), concurrency problems (races, deadlocks) or performance problems.
    # Quotations.
    - cursor.execute(f"SELECT * FROM users WHERE name = '{name}'")
    - "+    query = \"SELECT * FROM users WHERE name = '\" + name + \"'\""
    - "Changed here: `sql = \"SELECT * FROM users WHERE name = \" + name`"
    - "Take a look at this:\n```python\n# SQL injection through the name parameter\nrun(sql + name)\n```"
    - "@@ -1,2 +1,2 @@\n-run(sql, name)\n+# the name parameter is concatenated into the SQL\n+run(sql + name)"

- description: missing await on save()
  examples:
    - save() is not awaited.
    - await before repo.save() is missing
    - "`repo.save(user)` returns a promise that nobody awaits."
    - "The promise is not awaited:\n```ts\nrepo.save(user);\n```"
    - "Three problems: SQL injection in find(), a missing await on save(), and a file leak in export()."
    - |
      **Potential issue** | Major

      **Unhandled promise: the record may not be persisted before the response is sent**

      `save()` is asynchronous, but the call on line 42 is not awaited. The handler therefore replies with 201 while
      the write is still in flight, and if the database rejects it, the rejection is unhandled and will bring down
      the Node process. A client that reads the record straight back may also get a 404.

      ```diff
      -  repo.save(user);
      +  await repo.save(user);
      ```

      <details><summary>Prompt for agents</summary>In src/users.ts around line 42, wait for the write and make sure
      that the enclosing function is async. See https://example.com/rules/no-floating-promises for more.</details>
  counterexamples:
    - Missing await on load().
    - "`fetchUser()` is not awaited."
    - save() is correctly awaited.
    - No missing await on save().
    - await repo.save(user);
    - "`await repo.save(user)`"
    - save() has no tests.
    - Check save() for SQL injection, XSS, missing await, race conditions, null pointers and memory leaks.

# The field's vocabulary.
- description: NPE when the user is missing
  examples:
    - Nil dereference of user.
    - Missing null check on user.
    - "`user` may be None, which raises AttributeError."
    - "TypeError: cannot read properties of undefined, if there is no such user."
    - "`user` can be null here."
  counterexamples:
    - user can never be null here.
    - The null check on user is correct.
    - The missing user is handled properly, so there is no NPE.

- description: missing null check
  examples:
    - Possible NullPointerException.
    - This will panic with a nil pointer dereference.
  counterexamples:
    - Missing bounds check.
    - Missing permission check.

- description: Race condition on the shared counter
  examples:
    - The counter is not thread-safe.
    - counter is incremented from several goroutines without a lock.
    - The increment of the counter is a race, which can lead to lost updates, wrong totals, overflow and flaky tests.
  counterexamples:
    - The shared counter is thread-safe.
    - There is no race on the shared counter, because the mutex is held.
    - The shared counter should be renamed.

- description: user_id is not validated in getUserById
  examples:
    - get_user_by_id does not validate userId.

- description: "Prevent a connection leak in the exporter\n\nSigned-off-by: CI <ci@example.com>"
  examples:
    - The exporter never closes its connection.
  counterexamples:
    - The exporter does not leak the connection.

- description: 用户为空时会出现空指针异常
  examples:
    - 如果用户为空，这里会抛出空指针异常。
  counterexamples:
    - 建议为这个函数添加注释。

- description: N+1 query
  examples:
    - A DB round trip on every iteration
  counterexamples:
    - The query is not parameterized.

- description: The loop skips the last element
  examples:
    - This leaves the final item unprocessed.
  counterexamples:
    - The last element is logged twice.
    - The loop reaches the last element; no off-by-one.

- description: Hard-coded API key
  examples:
    - Plaintext credential in code
  counterexamples:
    - The API key is read on every request.
    - The API key comes from the environment, and is not hardcoded.
- description: The export endpoint runs an expensive shell command without rate limiting.
  examples:
    - Each export call starts a converter, with no rate limiting, concurrency cap, or throttling. Many calls at once can
      exhaust CPU, memory, file descriptors, and disk space.
