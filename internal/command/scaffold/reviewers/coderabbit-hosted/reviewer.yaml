# CodeRabbit's app on GitHub, in a sandbox repository
reviewer:
  # A private repository that has the bot installed, and a file .reviewtest-sandbox.
  # Each trial opens a pull request there, with the token in GITHUB_TOKEN.
  # This recipe follows the documentation, and has not been tried on the live service.
  hosted: OWNER/REPO
  bot: coderabbitai[bot]
  # By itself it reviews only pull requests to the default branch, and trials use others.
  trigger: "@coderabbitai full review"
  # It reads this from the branch under review.
  # Unchecked: whether settings from its dashboard and its learnings apply in the sandbox.
  watch: [{{root}}.coderabbit.yaml]
  timeout: 15m
