# Gemini Code Assist on GitHub, in a sandbox repository
reviewer:
  # A private repository that has the bot installed, and a file .reviewtest-sandbox.
  # Each trial opens a pull request there, with the token in GITHUB_TOKEN.
  # This recipe follows the documentation, and has not been tried on the live service.
  hosted: OWNER/REPO
  bot: gemini-code-assist[bot]
  # It reviews each new pull request by itself, within a daily quota. If your config.yaml
  # turns that off, ask for the review:
  # trigger: /gemini review
  # Trials have it on both their branches.
  # Unchecked: which branch it reads this from, and that any base branch will do.
  watch: [{{root}}.gemini/]
  timeout: 15m
