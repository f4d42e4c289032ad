# A prompt and Google's Gemini API.
reviewer:
  # The key is read from GEMINI_API_KEY, or else GOOGLE_API_KEY.
  model: gemini/gemini-3.5-flash
  prompt: prompts/review.md
  # api_key_env: GEMINI_API_KEY
  # max_tokens: 8000
  # reasoning_effort: low
  # temperature: 0  # Sent only when set; many models reject it.
  # output: text  # Send no JSON schema, for a prompt that asks for prose.
