- name: answer
  body: '{"model":"gpt-4.1-2025-04-14","prompt_filter_results":[],"choices":[{"finish_reason":"stop","content_filter_results":{"error":{"code":"content_filter_error"}},"message":{"content":"fine"}}],"usage":{"prompt_tokens":5,"completion_tokens":2}}'
  want: {text: fine, model: gpt-4.1-2025-04-14, input: 5, output: 2}
- name: filtered reply
  body: '{"model":"m","choices":[{"finish_reason":"content_filter","message":{"role":"assistant"}}]}'
  want: {model: m, invalid: blocked the reply}
- name: filtered prompt
  status: 400
  body: '{"error":{"message":"The prompt was filtered","param":"prompt","code":"content_filter","status":400,"innererror":{"code":"ResponsibleAIPolicyViolation"}}}'
  want: {text: The prompt was filtered, invalid: blocked the prompt}
- name: unknown deployment
  status: 404
  body: '{"error":{"code":"DeploymentNotFound","message":"The deployment does not exist"}}'
  want: {kind: fatal, error: a deployment named "m"}
- name: rejected key
  status: 401
  body: '{"error":{"code":"401","message":"Access denied due to invalid subscription key"}}'
  want: {kind: fatal, error: key was rejected}
- name: rate limit
  status: 429
  headers: {Retry-After: "12"}
  body: '{"error":{"code":"429","message":"Exceeded the token rate limit; ask for more quota"}}'
  want: {kind: throttled, wait: 12s}
- name: one reply ran into the output limit
  status: 400
  body: '{"error":{"message":"Could not finish the message because max_tokens or model output limit was reached.","type":"invalid_request_error","param":null,"code":null}}'
  want: {text: Could not finish the message because max_tokens or model output limit was reached, invalid: cut off}
