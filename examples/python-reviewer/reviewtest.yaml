reviewer:
  python: reviewer:review
  watch: [reviewer.py, prompts, requirements.txt]
  timeout: 2m
