# Cursor's Bugbot, in a sandbox repository
reviewer:
  # A private repository that has the bot installed, and a file .reviewtest-sandbox.
  # Each trial opens a pull request there, with the token in GITHUB_TOKEN.
  # This recipe follows the documentation, and has not been tried on the live service.
  hosted: OWNER/REPO
  bot: cursor[bot]
  # It also reviews new pull requests by itself. Turn that off for the sandbox, or
  # each trial may be reviewed twice.
  trigger: bugbot run
  # Trials have it on both their branches.
  # Unchecked: which branch it reads this from, and that any base branch will do.
  watch: [{{root}}.cursor/BUGBOT.md]
  # A clean review may show only as a check, which a fine-grained token may not be able to read.
  timeout: 15m
