# Responses, written for these tests from each API's documentation, and how they
# are read. A case with a kind is an error; "invalid" and "error" are parts of
# the message. integration/providers gives the same responses to the official SDKs.
- name: answer
  body: '{"id":"c1","object":"chat.completion","created":1,"model":"gpt-4.1-2025-04-14","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"{\"findings\":[]} é 😀","refusal":null}}],"usage":{"prompt_tokens":120,"completion_tokens":30,"total_tokens":150,"prompt_tokens_details":{"cached_tokens":100},"completion_tokens_details":{"reasoning_tokens":20}}}'
  want: {text: '{"findings":[]} é 😀', model: gpt-4.1-2025-04-14, input: 120, cached: 100, output: 30}
- name: cut off where the text looks whole
  body: '{"model":"m","choices":[{"finish_reason":"length","message":{"content":"{\"findings\":[]}"}}]}'
  want: {text: '{"findings":[]}', model: m, invalid: cut off}
- name: all tokens spent on reasoning
  body: '{"model":"m","choices":[{"finish_reason":"length","message":{"content":""}}],"usage":{"prompt_tokens":9,"completion_tokens":64}}'
  want: {model: m, input: 9, output: 64, invalid: raise max_tokens}
- name: refusal
  body: '{"model":"m","choices":[{"finish_reason":"stop","message":{"content":null,"refusal":"I cannot help with that."}}]}'
  want: {text: I cannot help with that., model: m, invalid: refused}
- name: null content
  body: '{"model":"m","choices":[{"finish_reason":"stop","message":{"content":null}}]}'
  want: {model: m, invalid: empty}
- name: tool call
  body: '{"model":"m","choices":[{"finish_reason":"tool_calls","message":{"content":"Let me look."}}]}'
  want: {text: Let me look., model: m, invalid: called a tool}
- name: rejected key
  status: 401
  body: '{"error":{"message":"Incorrect API key provided.","type":"invalid_request_error","param":null,"code":"invalid_api_key"}}'
  want: {kind: fatal, error: 'openai/m: the API key was rejected (HTTP 401 invalid_api_key: Incorrect API key provided); check the key in TEST_KEY'}
- name: region
  status: 403
  body: '{"error":{"message":"Country not supported","type":"request_forbidden","code":"unsupported_country_region_territory"}}'
  want: {kind: fatal, error: access was denied}
- name: unknown model
  status: 404
  body: '{"error":{"message":"The model m does not exist","type":"invalid_request_error","code":"model_not_found"}}'
  want: {kind: fatal, error: check the model's name}
- name: rate limit
  status: 429
  headers: {Retry-After: "7"}
  body: '{"error":{"message":"Rate limit reached. Add a payment method on the billing page.","type":"tokens","code":"rate_limit_exceeded"}}'
  want: {kind: throttled, wait: 7s, error: rate limited}
- name: rate limit in milliseconds
  status: 429
  headers: {Retry-After: "1", Retry-After-Ms: "250"}
  body: '{"error":{"message":"Slow down","code":"slow_down"}}'
  want: {kind: throttled, wait: 250ms}
- name: no quota
  status: 429
  body: '{"error":{"message":"You exceeded your current quota","type":"insufficient_quota","code":null}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: spend limit
  status: 429
  body: '{"error":{"message":"Limit reached","type":"requests","code":"project_spend_limit_exceeded"}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: one request above the rate limit
  status: 429
  body: '{"error":{"message":"Request too large for m on tokens per min: Limit 30000, Requested 50000","type":"tokens","code":"rate_limit_exceeded"}}'
  want: {kind: failed, error: the prompt is too long}
- name: prompt too long
  status: 400
  body: '{"error":{"message":"Too many tokens, of which 100 are max_tokens and 50 the response_format schema","type":"invalid_request_error","param":"messages","code":"context_length_exceeded"}}'
  want: {kind: failed, error: the prompt is too long}
- name: temperature
  status: 400
  body: '{"error":{"message":"Only the default value is supported","type":"invalid_request_error","param":"temperature","code":"unsupported_value"}}'
  want: {kind: fatal, error: change or remove temperature}
- name: reasoning effort
  status: 400
  body: '{"error":{"message":"Unrecognized request argument supplied: reasoning_effort","type":"invalid_request_error"}}'
  want: {kind: fatal, error: change or remove reasoning_effort}
- name: another parameter
  status: 400
  body: '{"error":{"message":"This model does not support system","param":"messages[0].role","code":"unsupported_value"}}'
  want: {kind: fatal, error: choose another model}
- name: schema
  status: 400
  body: '{"error":{"message":"Not supported with this model","type":"invalid_request_error","param":"response_format"}}'
  want: {kind: fatal, error: rejected the JSON schema}
- name: flagged prompt
  status: 400
  body: '{"error":{"message":"Your prompt was flagged","type":"invalid_request_error","code":"invalid_prompt"}}'
  want: {text: Your prompt was flagged, invalid: blocked the prompt}
- name: other rejection
  status: 400
  body: '{"error":{"message":"No good","type":"invalid_request_error"}}'
  want: {kind: failed, error: the request was rejected}
- {name: time-out, status: 408, body: '{"error":{"message":"Timed out"}}', want: {kind: transient}}
- {name: conflict, status: 409, body: '{"error":{"message":"Locked"}}', want: {kind: transient}}
- {name: outage, status: 500, body: '{"error":{"message":"Sorry","type":"server_error"}}', want: {kind: transient, error: the server failed}}
- {name: told not to retry, status: 500, headers: {X-Should-Retry: "false"}, body: '{"error":{"message":"Sorry"}}', want: {kind: failed}}
- {name: told to retry, status: 400, headers: {X-Should-Retry: "true"}, body: '{"error":{"message":"Sorry"}}', want: {kind: transient}}
- name: one reply ran into the output limit
  status: 400
  body: '{"error":{"message":"Could not finish the message because max_tokens or model output limit was reached.","type":"invalid_request_error","param":null,"code":null}}'
  want: {text: Could not finish the message because max_tokens or model output limit was reached, invalid: cut off}
- name: cached input
  body: '{"model":"m","choices":[{"finish_reason":"stop","message":{"content":"fine"}}],"usage":{"prompt_tokens":900,"completion_tokens":3,"prompt_tokens_details":{"cached_tokens":800}}}'
  want: {text: fine, model: m, input: 900, cached: 800, output: 3}
- name: retired
  status: 404
  body: '{"error":{"message":"The model `m` has been deprecated","type":"invalid_request_error","code":"model_not_found"}}'
  want: {kind: fatal, error: the model is retired}
