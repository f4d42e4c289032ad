# A linter's findings as reviewdog posts them (needs reviewdog and ruff)
reviewer:
  # Replace ruff with your own tool, and -f with the format that it prints.
  github_bot: >-
    ruff check --select S --output-format rdjson .
    | reviewdog -f=rdjson -name=ruff -reporter=github-pr-review
  # Run in the pull request's checkout. A linter needs whole files: give base/
  # to each fixture that changes an existing file.
  workspace: true
  env:
    REVIEWDOG_GITHUB_API_TOKEN: ${GITHUB_TOKEN} # the stand-in's token, never your own
