package llm

// openRouter is Chat Completions in front of many hosts. A failure after
// generation has begun arrives in a 200, with the real status as its code.
var openRouter = provider{
	name:    "openrouter",
	baseURL: "https://openrouter.ai/api/v1",
	domain:  "openrouter.ai",
	keyEnvs: []string{"OPENROUTER_API_KEY"},
	path:    chatPath,
	sign:    bearer,
	encode:  encodeOpenRouter,
	decode:  decodeChat,
}

func encodeOpenRouter(m *model, req Request) any {
	var body struct {
		*chatRequest
		Reasoning reasoning `json:"reasoning,omitzero"`
		Provider  struct {
			RequireParameters bool `json:"require_parameters"`
		} `json:"provider,omitzero"`
	}
	body.chatRequest = newChatRequest(m, req)
	body.MaxTokens, body.MaxCompletionTokens = m.settings.MaxTokens, 0
	body.Reasoning.Effort, body.ReasoningEffort = m.settings.ReasoningEffort, ""
	// Otherwise a call may go to a host that ignores the schema.
	body.Provider.RequireParameters = req.Schema != nil
	return &body
}
