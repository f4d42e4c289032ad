# Your own bot that reads a pull request and posts comments
reviewer:
  # Runs in this folder, once for each trial, with the variables of GitHub Actions
  # pointing at a local stand-in for GitHub. Replace bot.py with your own program.
  github_bot: python3 bot.py
  # workspace: true            # run in the checkout; the suite is $REVIEWTEST_SUITE
  # env:
  #   BOT_TOKEN: ${GITHUB_TOKEN}   # the stand-in's token, never your own
  # Answers are cached until one of these changes.
  watch: [bot.py]
