# A prompt and any model on OpenRouter.
reviewer:
  # The key is read from OPENROUTER_API_KEY.
  model: openrouter/openai/{{openai}}
  prompt: prompts/review.md
  # api_key_env: OPENROUTER_API_KEY
  # max_tokens: 8000
  # reasoning_effort: low
  # temperature: 0  # Sent only when set; many models reject it.
  # output: text  # Send no JSON schema, for a prompt that asks for prose.

# The judge settles the matches that the rules are unsure of. It shares no setting with
# the reviewer, so give it base_url, api_key_env and price too if you set them above.
judge:
  model: openrouter/openai/{{openai}}
