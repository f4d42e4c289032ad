# Codex CLI's own review, in a git checkout of each change
reviewer:
  # Needs `npm install -g @openai/codex` and `codex login`. The model is the one
  # in ~/.codex/config.toml.
  command: [codex, review, --base, main]
  workspace: true
  format: codex
  timeout: 15m
