//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

const answer = `{"findings": [{"category": "security", "file": "app/db.py", "line_start": 12, "line_end": 12,
"severity": "high", "message": "The name is put into the query text, which allows SQL injection. ` +
	`Pass it as a parameter instead."}]}`

// A mock answers chat completions, all alike unless it is told otherwise.
type mock struct {
	url          string
	calls, delay atomic.Int64
	// answer, if set, gives the text for the nth call.
	answer atomic.Pointer[func(n int64) string]
}

func (m *mock) start() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	m.url = "http://" + listener.Addr().String() + "/v1"
	const completion = `{"id": "1", "object": "chat.completion", "model": "mock",
"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": %q}}],
"usage": {"prompt_tokens": 600, "completion_tokens": 60, "total_tokens": 660}}`
	usual := fmt.Appendf(nil, completion, answer)
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			reply, n := usual, m.calls.Add(1)
			if answer := m.answer.Load(); answer != nil {
				reply = fmt.Appendf(nil, completion, (*answer)(n))
			}
			time.Sleep(time.Duration(m.delay.Load()))
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(reply)
		}))
	}()
	return nil
}

// bareLoop is the floor: it posts each diff of the suite in the current folder, and
// checks and stores nothing.
func bareLoop(url string) error {
	fixtures, err := os.ReadDir("fixtures")
	if err != nil {
		return err
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: concurrency}}
	return parallel.Each(len(fixtures), concurrency, func(i int) error {
		diff, err := os.ReadFile(filepath.Join("fixtures", fixtures[i].Name(), "diff.patch"))
		if err != nil {
			return err
		}
		body, _ := json.Marshal(map[string]any{"model": "mock", "messages": messages(string(diff))})
		resp, err := client.Post(url+"/chat/completions", "application/json", bytes.NewReader(body))
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.Copy(io.Discard, resp.Body)
		return err
	})
}
