- name: answer
  body: '{"model":"qwen3:8b","message":{"role":"assistant","content":"fine","thinking":"hmm"},"done":true,"done_reason":"stop","prompt_eval_count":26,"eval_count":9}'
  want: {text: fine, model: 'qwen3:8b', input: 26, output: 9}
- name: cut off
  body: '{"model":"m","message":{"role":"assistant","content":"fi"},"done":true,"done_reason":"length"}'
  want: {text: fi, model: m, invalid: raise max_tokens or context_window}
- name: given up
  body: '{"model":"m","message":{"role":"assistant","content":"no no no no no no no no no no no no no no no no no no no no no no no no no no no no no no no"},"done":false}'
  want: {text: no no no no no no no no no no no no no no no no no no no no no no no no no no no no no no no, model: m, invalid: stopped before the end}
- name: given up on blank lines
  body: '{"model":"m","message":{"role":"assistant","content":"{\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"},"done":false}'
  want: {text: "{\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n", model: m, invalid: stopped before the end}
- name: broken off
  body: '{"model":"m","message":{"role":"assistant","content":"The query is"},"done":false}'
  want: {kind: transient}
- name: broken off at once
  body: '{"model":"","message":{"role":"","content":""},"done":false}'
  want: {kind: transient}
- name: only loaded
  body: '{"model":"m","message":{"role":"assistant","content":""},"done":true,"done_reason":"load"}'
  want: {kind: transient}
- name: not pulled
  status: 404
  body: '{"error":"model \"m\" not found"}'
  want: {kind: fatal, error: run `ollama pull m`}
- name: prompt too long
  status: 400
  body: '{"error":"the input length exceeds the context length"}'
  want: {kind: failed, error: raise context_window}
- name: cannot think
  status: 400
  body: '{"error":"\"m\" does not support thinking"}'
  want: {kind: fatal, error: change or remove reasoning_effort}
- name: busy
  status: 503
  body: '{"error":"server busy, please try again"}'
  want: {kind: transient, error: server busy}
- name: crash inside a 200
  body: '{"error":"the runner stopped"}'
  want: {kind: transient, error: the runner stopped}
