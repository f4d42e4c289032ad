# A prompt and a local model served by Ollama.
reviewer:
  # First run: ollama pull {{ollama}}
  model: ollama/{{ollama}}
  # In tokens. A prompt that does not fit is an error, and is never cut short.
  context_window: 16384
  prompt: prompts/review.md
  # api_key_env: OLLAMA_API_KEY
  # base_url: http://127.0.0.1:11434
  # max_tokens: 8000
  # reasoning_effort: low
  # temperature: 0  # Sent only when set; many models reject it.
  # output: text  # Send no JSON schema, for a prompt that asks for prose.

# The judge settles the matches that the rules are unsure of. It shares no setting with
# the reviewer, so give it base_url, api_key_env and price too if you set them above.
judge:
  model: ollama/{{ollama}}
  context_window: 16384
