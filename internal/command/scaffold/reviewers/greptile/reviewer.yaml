# Greptile, in a sandbox repository
reviewer:
  # A private repository that has the bot installed, and a file .reviewtest-sandbox.
  # Each trial opens a pull request there, with the token in GITHUB_TOKEN.
  # This recipe follows the documentation, and has not been tried on the live service.
  hosted: OWNER/REPO
  bot: greptile-apps[bot]
  # It reviews pull requests to any branch, unless includeBranches or excludeBranches
  # says otherwise. This comment asks for a review whatever they say. Turn off automatic
  # reviews for the sandbox, or each trial may be reviewed twice.
  trigger: "@greptileai"
  # It reads this from the branch under review.
  # Unchecked: how much it loses because it has indexed only the sandbox's default branch.
  watch: [{{root}}greptile.json]
  timeout: 15m
