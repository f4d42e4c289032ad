- name: answer after reasoning and commentary
  body: '{"model":"gpt-5-2025-08-07","status":"completed","error":null,"incomplete_details":null,"output":[{"type":"reasoning","summary":[],"content":[{"type":"reasoning_text","text":"hmm"}]},{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]},{"type":"message","phase":"final_answer","content":[{"type":"output_text","text":"fi"},{"type":"output_text","text":"ne"}]}],"usage":{"input_tokens":50,"output_tokens":40,"output_tokens_details":{"reasoning_tokens":32}}}'
  want: {text: fine, model: gpt-5-2025-08-07, input: 50, output: 40}
- name: cut off
  body: '{"model":"m","status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[{"type":"message","content":[{"type":"output_text","text":"fi"}]}]}'
  want: {text: fi, model: m, invalid: cut off}
- name: filtered
  body: '{"model":"m","status":"incomplete","incomplete_details":{"reason":"content_filter"},"output":[]}'
  want: {model: m, invalid: content filter}
- name: incomplete for another reason
  body: '{"model":"m","status":"incomplete","incomplete_details":{"reason":"steered"},"output":[]}'
  want: {model: m, invalid: steered}
- name: refusal
  body: '{"model":"m","status":"completed","output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}'
  want: {text: No., model: m, invalid: refused}
- name: reasoning only
  body: '{"model":"m","status":"completed","output":[{"type":"reasoning","summary":[]}]}'
  want: {model: m, invalid: empty}
- name: failed
  body: '{"model":"m","status":"failed","error":{"code":"server_error","message":"It broke"},"output":[]}'
  want: {kind: transient, error: It broke}
- name: rate limit inside a 200
  body: '{"model":"m","status":"failed","error":{"code":"rate_limit_exceeded","message":"Too fast"},"output":[]}'
  want: {kind: throttled}
- name: cancelled
  body: '{"model":"m","status":"cancelled","output":[]}'
  want: {kind: transient}
- name: schema
  status: 400
  body: '{"error":{"message":"Not supported","type":"invalid_request_error","param":"text.format"}}'
  want: {kind: fatal, error: rejected the JSON schema}
- name: no credit
  status: 429
  body: '{"error":{"message":"No credit","code":"credit_balance_exhausted"}}'
  want: {kind: fatal, error: quota or credit is spent}
