# Gemini CLI with your prompt, in a git checkout of each change
reviewer:
  # Needs `npm install -g @google/gemini-cli` and GEMINI_API_KEY.
  # The diff goes through a file: on stdin, Gemini CLI respaces each @name in it.
  command: >-
    cat > pull-request.diff &&
    gemini --model gemini-2.5-pro --output-format json
    --prompt "$(cat "$REVIEWTEST_SUITE/prompts/review.md" "$REVIEWTEST_SUITE/prompts/answer.md")"
  workspace: true
  format: gemini-cli
  env:
    # It refuses to run in a folder that it has not seen before. With this, it
    # also obeys a .gemini/ in a fixture, so use fixtures that you trust.
    GEMINI_CLI_TRUST_WORKSPACE: "true"
  timeout: 15m
  # To cache answers, list these and the file that pins the CLI's version.
  # watch: [prompts/review.md, prompts/answer.md]
