- name: answer after thinking
  body: '{"id":"msg_1","type":"message","role":"assistant","model":"claude-sonnet-4-5-20250929","content":[{"type":"thinking","thinking":"hmm","signature":"s"},{"type":"text","text":"fi"},{"type":"text","text":"ne"}],"stop_reason":"end_turn","stop_details":null,"usage":{"input_tokens":10,"cache_creation_input_tokens":200,"cache_read_input_tokens":3000,"output_tokens":40}}'
  want: {text: fine, model: claude-sonnet-4-5-20250929, input: 3210, cached: 3000, output: 40}
- name: cut off
  body: '{"model":"m","content":[{"type":"text","text":"fi"}],"stop_reason":"max_tokens","usage":{"input_tokens":1,"cache_read_input_tokens":null,"output_tokens":2}}'
  want: {text: fi, model: m, input: 1, output: 2, invalid: raise max_tokens}
- name: window full
  body: '{"model":"m","content":[{"type":"text","text":"fi"}],"stop_reason":"model_context_window_exceeded"}'
  want: {text: fi, model: m, invalid: context window}
- name: refusal
  body: '{"model":"m","content":[],"stop_reason":"refusal","stop_details":{"type":"refusal","category":"cyber","explanation":"Could do harm."}}'
  want: {text: Could do harm., model: m, invalid: refused to answer (cyber)}
- name: off the schema
  body: '{"model":"m","content":[{"type":"text","text":"{}"}],"stop_reason":"schema_enforcement_failed"}'
  want: {text: '{}', model: m, invalid: does not follow the schema}
- name: paused
  body: '{"model":"m","content":[{"type":"text","text":"fi"}],"stop_reason":"pause_turn"}'
  want: {text: fi, model: m, invalid: pause_turn}
- name: empty
  body: '{"model":"m","content":[],"stop_reason":"end_turn"}'
  want: {model: m, invalid: empty}
- name: overloaded
  status: 529
  body: '{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"},"request_id":"r"}'
  want: {kind: transient, error: 'HTTP 529 overloaded_error: Overloaded'}
- name: overloaded inside a 200
  body: '{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}'
  want: {kind: transient, error: inside HTTP 200}
- name: rate limit
  status: 429
  headers: {Retry-After: "20"}
  body: '{"type":"error","error":{"type":"rate_limit_error","message":"Reduce the prompt length or max_tokens"}}'
  want: {kind: throttled, wait: 20s}
- name: enforced spend limit
  status: 429
  body: '{"type":"error","error":{"type":"rate_limit_error","message":"Limit","details":{"error_code":"enforced_spend_limit_reached"}}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: no credit
  status: 400
  body: '{"type":"error","error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: own spend limit
  status: 400
  body: '{"type":"error","error":{"type":"invalid_request_error","message":"You have reached your specified API usage limits"}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: billing
  status: 402
  headers: {Retry-After: "20"}
  body: '{"type":"error","error":{"type":"billing_error","message":"Payment failed"}}'
  want: {kind: fatal, wait: 20s, error: quota or credit is spent}
- name: rejected key
  status: 401
  body: '{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}'
  want: {kind: fatal, error: key was rejected}
- name: unknown model
  status: 404
  body: '{"type":"error","error":{"type":"not_found_error","message":"model: m"}}'
  want: {kind: fatal, error: check the model's name}
- name: temperature
  status: 400
  body: '{"type":"error","error":{"type":"invalid_request_error","message":"`temperature` is deprecated for this model"}}'
  want: {kind: fatal, error: change or remove temperature}
- name: limit too high
  status: 400
  body: '{"type":"error","error":{"type":"invalid_request_error","message":"max_tokens: 16000 > 8192"}}'
  want: {kind: fatal, error: max_tokens in reviewtest.yaml}
- name: prompt too long
  status: 400
  body: '{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 250000 tokens > 200000 maximum"}}'
  want: {kind: failed, error: the prompt is too long}
- name: schema
  status: 400
  body: '{"type":"error","error":{"type":"invalid_request_error","message":"m does not support output format"}}'
  want: {kind: fatal, error: rejected the JSON schema}
- name: blocked output
  status: 400
  body: '{"type":"error","error":{"type":"invalid_request_error","message":"Output blocked by content filtering policy"}}'
  want: {text: Output blocked by content filtering policy, invalid: blocked the reply}
