# Other servers and gateways, reached as openai/NAME.
- name: no finish reason, no usage
  body: '{"choices":[{"message":{"content":"fine"}}],"error":null,"usage":null}'
  want: {text: fine}
- name: its own word for the end
  body: '{"choices":[{"finish_reason":"eos","message":{"content":"fine","reasoning_content":"hmm"}}]}'
  want: {text: fine}
- name: content in parts
  body: '{"choices":[{"message":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"a"},{"type":"text","text":"b"}]}}]}'
  want: {text: ab}
- name: odd usage
  body: '{"choices":[{"message":{"content":"fine"}}],"usage":{"prompt_tokens":3,"cost":{"total":1},"completion_tokens":4}}'
  want: {text: fine, input: 3, output: 4}
- name: only white space
  body: '{"choices":[{"message":{"content":" \n"}}]}'
  want: {text: " \n", invalid: empty}
- {name: empty body, body: '', want: {kind: transient, error: an empty body}}
- {name: empty object, body: '{}', want: {kind: transient, error: no reply of the openai API}}
- {name: no choices, body: '{"choices":[]}', want: {kind: transient, error: no reply}}
- {name: no message, body: '{"choices":[{"text":"fine"}]}', want: {kind: transient, error: no reply}}
- {name: a bare review, body: '{"findings":[]}', want: {kind: transient, error: check base_url}}
- {name: half a body, body: '{"choices":[{"message":{"content":"fi', want: {kind: transient, error: no reply}}
- {name: aborted, body: '{"choices":[{"finish_reason":"abort","message":{"content":"fi"}}]}', want: {kind: transient}}
- name: sign-in page
  body: '<!DOCTYPE html><html><head><title>Sign in</title></head><body>...</body></html>'
  want: {kind: transient, error: a web page titled "Sign in"}
- name: gateway page
  status: 502
  body: '<html><head><title>502 Bad Gateway</title></head></html>'
  want: {kind: transient, error: 'HTTP 502: a web page titled "502 Bad Gateway"'}
- {name: wrong path, status: 404, body: '404 page not found', want: {kind: fatal, error: ends in /v1}}
- name: quota inside a 200
  body: '{"error":{"message":"Pay up","code":"insufficient_quota"}}'
  want: {kind: fatal, error: an error inside HTTP 200 insufficient_quota}
- name: key inside a 200
  body: '{"error":{"message":"Who are you","type":"authentication_error"}}'
  want: {kind: fatal, error: key was rejected}
- name: a string inside a 200
  body: '{"error":"Model is loading"}'
  want: {kind: transient, error: Model is loading}
- name: echoed key
  status: 401
  body: '{"error":{"message":"Bad key: sk-test-0123456789"}}'
  want: {kind: fatal, error: 'Bad key: [redacted]'}
- name: llama.cpp overflow
  status: 400
  body: '{"error":{"code":400,"message":"too many","type":"exceed_context_size_error","n_prompt_tokens":9000,"n_ctx":4096}}'
  want: {kind: failed, error: the prompt is too long}
- name: vLLM overflow
  status: 400
  body: '{"object":"error","message":"The maximum context length is 4096 tokens; lower max_tokens","type":"BadRequestError","code":400}'
  want: {kind: failed, error: the prompt is too long}
- name: FastAPI rejects the schema
  status: 422
  body: '{"detail":[{"loc":["body","response_format","type"],"msg":"Input should be text or json_object","input":"x"}]}'
  want: {kind: fatal, error: rejected the JSON schema}
- name: FastAPI echoes a diff about temperature
  status: 422
  body: '{"detail":[{"loc":["body","messages"],"msg":"Bad","input":"+ temperature = response_format"}]}'
  want: {kind: failed, error: '[body messages]: Bad'}
- name: crash on the schema
  status: 500
  body: '{"error":{"message":"response_format type must be text or json_object"}}'
  want: {kind: fatal, error: rejected the JSON schema}
- name: the server checks the reply
  status: 400
  body: '{"error":{"message":"Failed to generate JSON","code":"json_validate_failed","failed_generation":"{\"find"}}'
  want: {text: '{"find', invalid: does not follow the schema}
- name: an error in a list
  status: 400
  body: '[{"error":{"code":400,"message":"API key not valid","status":"INVALID_ARGUMENT"}}]'
  want: {kind: fatal, error: key was rejected}
- {name: body too large, status: 413, body: '', want: {kind: failed, error: the prompt is too long}}
- name: a gateway's notice with no output tokens
  body: '{"model":"m","choices":[{"finish_reason":"stop","message":{"content":"Try again later."}}],"usage":{"prompt_tokens":0,"completion_tokens":0}}'
  want: {text: Try again later., model: m, invalid: no output tokens}
- name: a canned answer with no output tokens
  body: '{"model":"m","choices":[{"finish_reason":"stop","message":{"content":"[]"}}],"usage":{"prompt_tokens":90,"completion_tokens":0}}'
  want: {text: "[]", model: m, input: 90, invalid: no output tokens}
- name: a server that counts nothing
  body: '{"model":"m","choices":[{"finish_reason":"stop","message":{"content":"[]"}}],"usage":{"prompt_tokens":0,"completion_tokens":0}}'
  want: {text: "[]", model: m}
- name: a page in place of the text
  body: '{"model":"m","choices":[{"finish_reason":"stop","message":{"content":"<html>SQL injection blocked</html>"}}]}'
  want: {text: "<html>SQL injection blocked</html>", model: m, invalid: a web page}
