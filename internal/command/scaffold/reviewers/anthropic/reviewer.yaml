# A prompt and Anthropic's Messages API.
reviewer:
  # The key is read from ANTHROPIC_API_KEY.
  model: anthropic/claude-sonnet-5
  prompt: prompts/review.md
  # api_key_env: ANTHROPIC_API_KEY
  # max_tokens: 8000
  # reasoning_effort: low
  # temperature: 0  # Sent only when set; many models reject it.
  # output: text  # Send no JSON schema, for a prompt that asks for prose.
