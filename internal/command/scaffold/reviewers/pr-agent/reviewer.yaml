# PR-Agent's review, against a local stand-in for GitHub
reviewer:
  # Install it with: pip install 'pr-agent[github]' (Python 3.12 or later).
  # For its code suggestions, write improve in place of review.
  github_bot:
    - pr-agent
    - --pr_url=${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/pull/${PR_NUMBER}
    # The pull request's repository has no .pr_agent.toml, so name your settings.
    - --extra_config_url=${REVIEWTEST_SUITE}/pr_agent.toml
    - review
  env:
    GITHUB__BASE_URL: ${GITHUB_API_URL}
    GITHUB__USER_TOKEN: ${GITHUB_TOKEN} # the stand-in's token, never your own
    OPENAI__KEY: ${OPENAI_API_KEY}
    CONFIG__PROPAGATE_TOOL_ERRORS: "true" # or else it exits 0 when the model fails
  # Answers are cached until this file changes. Add what pins PR-Agent's version.
  watch: [pr_agent.toml]

# The judge settles the matches that the rules are unsure of.
judge:
  model: openai/{{openai}}
