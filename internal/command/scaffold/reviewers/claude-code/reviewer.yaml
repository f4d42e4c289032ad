# Claude Code with your prompt, in a git checkout of each change
reviewer:
  # Needs `npm install -g @anthropic-ai/claude-code` and ANTHROPIC_API_KEY.
  # --bare leaves your own hooks, plugins and memory out; drop it to use a login.
  command: >-
    claude --bare --no-session-persistence --output-format json
    --json-schema "$(cat "$REVIEWTEST_SUITE/findings.schema.json")"
    --append-system-prompt-file "$REVIEWTEST_SUITE/prompts/review.md"
    -p "Review this diff. The working directory holds the changed code."
  workspace: true
  format: claude-code
  # It exits 1 after an API error, which its output then explains.
  ok_exit_codes: [0, 1]
  timeout: 15m
  # To cache answers, list these and the file that pins the CLI's version.
  # watch: [prompts/review.md, findings.schema.json]
