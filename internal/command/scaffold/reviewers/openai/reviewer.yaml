# A prompt and OpenAI Chat Completions, or any compatible server.
reviewer:
  # The key is read from OPENAI_API_KEY.
  model: openai/{{openai}}
  prompt: prompts/review.md
  # api_key_env: OPENAI_API_KEY
  # base_url: http://127.0.0.1:8080/v1  # llama.cpp, vLLM or a gateway; needs no key.
  # max_tokens: 8000
  # reasoning_effort: low
  # temperature: 0  # Sent only when set; many models reject it.
  # output: text  # Send no JSON schema, for a prompt that asks for prose.
  # price: {input: 2, output: 10}  # Dollars for a million tokens; --max-cost needs it.

# The judge settles the matches that the rules are unsure of. It shares no setting with
# the reviewer, so give it base_url, api_key_env and price too if you set them above.
judge:
  model: openai/{{openai}}
