# GitHub Copilot's code review, in a sandbox repository
reviewer:
  # A private repository that has the bot installed, and a file .reviewtest-sandbox.
  # Each trial opens a pull request there, with the token in GITHUB_TOKEN.
  # This recipe follows the documentation, and has not been tried on the live service.
  hosted: OWNER/REPO
  # No comment calls Copilot, so reviewtest adds it as a reviewer. The token has to be
  # that of a person who may use Copilot's code review.
  # Unchecked: that the API accepts this request, and that any base branch will do.
  bot: copilot-pull-request-reviewer[bot]
  # It reads these from the base branch.
  # Add {{root}}.github/instructions/ if you have instructions for some paths.
  watch: [{{root}}.github/copilot-instructions.md]
  timeout: 15m
