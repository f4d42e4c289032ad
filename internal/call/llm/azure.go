package llm

import (
	"net/http"
	"net/url"
	"strings"
)

// azure is Azure OpenAI. The model's name is that of a deployment.
var azure = provider{
	name:    "azure",
	domain:  "azure.com",
	keyEnvs: []string{"AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"},
	path:    azurePath,
	sign:    signAzure,
	encode:  func(m *model, req Request) any { return newChatRequest(m, req) },
	decode:  decodeChat,
}

// azurePath picks the older, dated API if base_url has an api-version, unless
// its path already settles the matter.
func azurePath(base string, query url.Values, deployment string) string {
	base = without(base, "/chat/completions")
	switch {
	case strings.HasSuffix(base, "/v1") || strings.Contains(base, "/deployments/"):
	case query.Has("api-version"):
		base = without(base, "/openai") + "/openai/deployments/" + deployment
	default:
		base = without(base, "/openai") + "/openai/v1"
	}
	return base + "/chat/completions"
}

// signAzure tells an Entra ID token from a key by its form, that of a JWT.
func signAzure(header http.Header, key string) {
	switch {
	case strings.HasPrefix(key, "eyJ") && strings.Count(key, ".") == 2:
		bearer(header, key)
	case key != "":
		header.Set("Api-Key", key)
	}
}
