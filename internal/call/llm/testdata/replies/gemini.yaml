- name: answer after thinking
  body: '{"modelVersion":"gemini-2.5-pro","candidates":[{"content":{"role":"model","parts":[{"text":"hmm","thought":true},{"text":"fi"},{"text":"ne"}]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":100,"cachedContentTokenCount":60,"candidatesTokenCount":7,"thoughtsTokenCount":30,"totalTokenCount":137}}'
  want: {text: fine, model: gemini-2.5-pro, input: 100, cached: 60, output: 37}
- name: cut off without content
  body: '{"modelVersion":"m","candidates":[{"finishReason":"MAX_TOKENS"}]}'
  want: {model: m, invalid: cut off}
- name: recitation
  body: '{"modelVersion":"m","candidates":[{"content":{"parts":[{"text":"fi"}]},"finishReason":"RECITATION"}]}'
  want: {text: fi, model: m, invalid: blocked the reply (RECITATION)}
- name: malformed
  body: '{"modelVersion":"m","candidates":[{"content":{"parts":[{"text":"fi"}]},"finishReason":"MALFORMED_RESPONSE"}]}'
  want: {text: fi, model: m, invalid: MALFORMED_RESPONSE}
- name: blocked prompt
  body: '{"modelVersion":"m","promptFeedback":{"blockReason":"PROHIBITED_CONTENT"},"usageMetadata":{"promptTokenCount":8,"totalTokenCount":8}}'
  want: {model: m, input: 8, invalid: blocked the prompt (PROHIBITED_CONTENT)}
- name: no candidates and no reason
  body: '{"modelVersion":"m"}'
  want: {kind: transient, error: no reply of the gemini API}
- name: limit for a minute
  status: 429
  body: '{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"You exceeded your current quota, please check your plan and billing details","details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"GenerateRequestsPerMinutePerProjectPerModel"}]},{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"3.5s"}]}}'
  want: {kind: throttled, wait: 3.5s}
- name: limit for a day
  status: 429
  body: '{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"You exceeded your current quota","details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]}]}}'
  want: {kind: fatal, error: quota or credit is spent}
- name: rejected key
  status: 400
  body: '{"error":{"code":400,"status":"INVALID_ARGUMENT","message":"Pass a valid one","details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":"API_KEY_INVALID"}]}}'
  want: {kind: fatal, error: key was rejected}
- name: region
  status: 400
  body: '{"error":{"code":400,"status":"FAILED_PRECONDITION","message":"User location is not supported"}}'
  want: {kind: fatal, error: access was denied}
- name: unknown model
  status: 404
  body: '{"error":{"code":404,"status":"NOT_FOUND","message":"models/m is not found"}}'
  want: {kind: fatal, error: check the model's name}
- name: prompt too long
  status: 400
  body: '{"error":{"code":400,"status":"INVALID_ARGUMENT","message":"The input token count (2000000) exceeds the maximum"}}'
  want: {kind: failed, error: the prompt is too long}
- name: thinking level
  status: 400
  body: '{"error":{"code":400,"status":"INVALID_ARGUMENT","message":"Thinking level is not supported for this model"}}'
  want: {kind: fatal, error: change or remove reasoning_effort}
- name: overloaded
  status: 503
  body: '{"error":{"code":503,"status":"UNAVAILABLE","message":"The model is overloaded"}}'
  want: {kind: transient}
