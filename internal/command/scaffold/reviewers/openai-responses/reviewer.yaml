# A prompt and OpenAI's Responses API.
reviewer:
  # The key is read from OPENAI_API_KEY. Requests ask OpenAI not to store the exchange.
  model: openai-responses/gpt-5
  prompt: prompts/review.md
  # api_key_env: OPENAI_API_KEY
  # max_tokens: 8000
  # reasoning_effort: low
  # temperature: 0  # Sent only when set; many models reject it.
  # output: text  # Send no JSON schema, for a prompt that asks for prose.
