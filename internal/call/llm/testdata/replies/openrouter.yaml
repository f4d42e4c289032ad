- name: answer after keep-alive padding
  body: "\n   \n{\"id\":\"g\",\"object\":\"chat.completion\",\"created\":1,\"system_fingerprint\":null,\"model\":\"vendor/m\",\"choices\":[{\"index\":0,\"finish_reason\":\"stop\",\"message\":{\"role\":\"assistant\",\"content\":\"fine\"}}],\"usage\":{\"prompt_tokens\":5,\"completion_tokens\":2,\"total_tokens\":7,\"cost\":0.0014}}"
  want: {text: fine, model: vendor/m, input: 5, output: 2, cost: 0.0014}
- name: cut off
  body: '{"id":"g","object":"chat.completion","created":1,"system_fingerprint":null,"model":"m","choices":[{"index":0,"finish_reason":"length","message":{"role":"assistant","content":"fi"}}]}'
  want: {text: fi, model: m, invalid: cut off}
- name: host fails inside a 200
  body: '{"error":{"code":502,"message":"Provider returned error","metadata":{"raw":"upstream reset"}}}'
  want: {kind: transient, error: 'an error inside HTTP 200 502: Provider returned error: upstream reset'}
- name: rate limit inside a 200
  body: '{"error":{"code":429,"message":"Rate-limited upstream"}}'
  want: {kind: throttled}
- name: host fails halfway
  body: '{"id":"g","object":"chat.completion","created":1,"system_fingerprint":null,"model":"m","choices":[{"index":0,"finish_reason":"error","error":{"code":502,"message":"Disconnected"},"message":{"role":"assistant","content":"{\"findings\":[]}"}}]}'
  want: {kind: transient, error: Disconnected}
- name: no credit
  status: 402
  body: '{"error":{"code":402,"message":"Insufficient credits"}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: credit held by other calls
  status: 402
  headers: {Retry-After: "4"}
  body: '{"error":{"code":402,"message":"Wait for calls under way"}}'
  want: {kind: throttled, wait: 4s}
- name: free calls used up
  status: 429
  body: '{"error":{"code":429,"message":"Rate limit exceeded: free-models-per-day"}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: moderation
  status: 403
  body: '{"error":{"code":403,"message":"Your input was flagged","metadata":{"reasons":["illicit"],"flagged_input":"..."}}}'
  want: {text: Your input was flagged, invalid: blocked the prompt}
- name: unknown model
  status: 400
  body: '{"error":{"code":400,"message":"m is not a valid model ID"}}'
  want: {kind: fatal, error: check the model's name}
- name: no host takes the schema
  status: 404
  body: '{"error":{"code":404,"message":"No endpoints found that can handle the requested parameters"}}'
  want: {kind: fatal, error: remove temperature or reasoning_effort}
- name: the user's own key at the host
  body: '{"id":"g","object":"chat.completion","created":1,"model":"m","system_fingerprint":null,"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"fine"}}],"usage":{"prompt_tokens":9,"completion_tokens":3,"total_tokens":12,"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":5,"upstream_inference_prompt_cost":2,"upstream_inference_completions_cost":3}}}'
  want: {text: fine, model: m, input: 9, output: 3, cost: 5.25}
