# Alibaba's open-code-review, in a git checkout of each change
reviewer:
  # Needs `npm install -g @alibaba-group/open-code-review`, and a model in its own
  # settings or in OCR_LLM_URL, OCR_LLM_TOKEN and OCR_LLM_MODEL.
  command: [ocr, review, --from, main, --to, pr, --format, json, --audience, agent]
  workspace: true
  format: open-code-review
  # It exits 1 after a failure, which its output then explains.
  ok_exit_codes: [0, 1]
  env:
    OCR_NO_UPDATE: "1"   # or it may replace itself in the middle of a run
  timeout: 15m
