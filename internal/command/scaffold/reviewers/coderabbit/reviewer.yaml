# CodeRabbit's CLI, in a git checkout of each change
reviewer:
  # Needs the CLI and a login. It sends each change to CodeRabbit's service, which
  # limits the rate of reviews: if trials end in errors, lower concurrency.
  command: [coderabbit, review, --agent, --base, main]
  workspace: true
  format: coderabbit
  # Newer releases exit 2 when a finding is blocking.
  ok_exit_codes: [0, 2]
  timeout: 30m
