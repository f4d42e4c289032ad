# Gemini CLI with your prompt, in a git checkout of each change
reviewer:
  # Needs `npm install -g @google/gemini-cli` and GEMINI_API_KEY.
  # The diff goes through a file: on stdin, Gemini CLI respaces each @name in it.
  # On Windows, sh is the one that comes with Git.
  command:
    - sh
    - -c
    - >-
      cat > pull-request.diff &&
      gemini --model {{gemini}} --output-format json
      --prompt "$(cat "$REVIEWTEST_SUITE/prompts/review.md" "$REVIEWTEST_SUITE/prompts/answer.md")"
  workspace: true
  format: gemini-cli
  env:
    # It refuses to run in a folder that it has not seen before. With this, it
    # also obeys a .gemini/ in a fixture, so use fixtures that you trust.
    GEMINI_CLI_TRUST_WORKSPACE: "true"
  timeout: 15m
  # Answers are cached until one of these changes. Add the file that pins the CLI's version.
  watch: [prompts/review.md, prompts/answer.md]

# The judge settles the matches that the rules are unsure of. It reads code that you
# did not write, so its policy denies every tool.
judge:
  command: [gemini, --model, {{gemini}}, --skip-trust, --extensions, none, --policy, no-tools.toml]
