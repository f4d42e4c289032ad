reviewer:
  model: openai/m
  prompt: prompt.md
  base_url: http://127.0.0.1:45193
  price: {call: 0.01}
  watch: rules.txt
judge:
  model: openai/j
  base_url: http://127.0.0.1:45193
