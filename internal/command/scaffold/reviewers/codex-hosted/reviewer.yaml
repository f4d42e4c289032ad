# Codex's code review on GitHub, in a sandbox repository
reviewer:
  # A private repository that has the bot installed, and a file .reviewtest-sandbox.
  # Each trial opens a pull request there, with the token in GITHUB_TOKEN.
  # This recipe follows the documentation, and has not been tried on the live service.
  hosted: OWNER/REPO
  bot: chatgpt-codex-connector[bot]
  # Turn off automatic reviews for the sandbox, or each trial may be reviewed twice.
  # It reports only what it ranks as P0 or P1.
  trigger: "@codex review"
  # Trials have it on both their branches.
  # Unchecked: which branch it reads this from, and that any base branch will do.
  watch: [{{root}}AGENTS.md]
  timeout: 15m
