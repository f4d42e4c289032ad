# Saved results of the claude-code-security-review action
reviewer:
  # The action talks only to github.com, so it cannot run against a stand-in.
  # answers/README.md says what to save.
  recorded: answers
  format: claude-code-security-review
