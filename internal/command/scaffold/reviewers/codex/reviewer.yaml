# Codex CLI's own review, in a git checkout of each change
reviewer:
  # Needs `npm install -g @openai/codex` and `codex login`. The model is the one
  # in ~/.codex/config.toml.
  command: [codex, review, --base, main]
  workspace: true
  format: codex
  timeout: 15m

# The judge settles the matches that the rules are unsure of. It reads code that you
# did not write, so it runs read-only and with no shell. Codex still starts the MCP
# servers of your config.toml; if you have any, add --ignore-user-config.
judge:
  command: [codex, exec, --sandbox, read-only, --skip-git-repo-check, --ephemeral,
    --disable, shell_tool, --disable, apps, --disable, plugins, --disable, hooks,
    --disable, view_image, --disable, multi_agent, --disable, goals,
    -c, web_search=disabled, "-"]
