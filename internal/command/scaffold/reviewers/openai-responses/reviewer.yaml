# A prompt and OpenAI's Responses API.
reviewer:
  # The key is read from OPENAI_API_KEY. Requests ask OpenAI not to store the exchange.
  model: openai-responses/{{openai}}
  prompt: prompts/review.md
  # api_key_env: OPENAI_API_KEY
  # max_tokens: 8000
  # reasoning_effort: low
  # temperature: 0  # Sent only when set; many models reject it.
  # output: text  # Send no JSON schema, for a prompt that asks for prose.
  # price: {input: 2, output: 10}  # Dollars for a million tokens; --max-cost needs it.

# The judge settles the matches that the rules are unsure of. It shares no setting with
# the reviewer, so give it base_url, api_key_env and price too if you set them above.
judge:
  model: openai-responses/{{openai}}
