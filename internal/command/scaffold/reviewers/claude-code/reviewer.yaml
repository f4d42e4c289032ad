# Claude Code with your prompt, in a git checkout of each change
reviewer:
  # Needs `npm install -g @anthropic-ai/claude-code` and ANTHROPIC_API_KEY.
  # --bare leaves your own hooks, plugins and memory out; drop it to use a login.
  # On Windows, sh is the one that comes with Git.
  command:
    - sh
    - -c
    - >-
      claude --bare --no-session-persistence --output-format json
      --json-schema "$(cat "$REVIEWTEST_SUITE/findings.schema.json")"
      --append-system-prompt-file "$REVIEWTEST_SUITE/prompts/review.md"
      -p "Review this diff. The working directory holds the changed code."
  workspace: true
  format: claude-code
  # It exits 1 after an API error, which its output then explains.
  ok_exit_codes: [0, 1]
  timeout: 15m
  # Answers are cached until one of these changes. Add the file that pins the CLI's version.
  watch: [prompts/review.md, findings.schema.json]

# The judge settles the matches that the rules are unsure of. It reads code that you
# did not write, so it runs with no tools.
judge:
  command: [claude, --bare, --no-session-persistence, --strict-mcp-config, --tools=, --print]
