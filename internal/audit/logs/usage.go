package logs

import "github.com/ctxls/ctxls/internal/models"

// providerUsage has the usage fields of every API. They differ in whether the
// input total includes the cached tokens.
type providerUsage struct {
	// Anthropic: the input excludes them. Responses and Codex: it includes them.
	InputTokens  count `json:"input_tokens"`
	OutputTokens count `json:"output_tokens"`

	AnthropicRead  count `json:"cache_read_input_tokens"`
	AnthropicWrite count `json:"cache_creation_input_tokens"`
	AnthropicSplit struct {
		Long count `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`

	ResponsesDetails cacheDetails `json:"input_tokens_details"`
	CodexRead        count        `json:"cached_input_tokens"`
	CodexWrite       count        `json:"cache_write_input_tokens"`

	// Chat Completions and DeepSeek: included.
	PromptTokens     count        `json:"prompt_tokens"`
	CompletionTokens count        `json:"completion_tokens"`
	ChatDetails      cacheDetails `json:"prompt_tokens_details"`
	DeepSeekRead     count        `json:"prompt_cache_hit_tokens"`

	// Gemini: included. Thoughts are more output, and what built-in tools fetch is
	// more input. The Python SDK writes these names in snake case.
	GeminiInput    count `json:"promptTokenCount,case:ignore"`
	GeminiRead     count `json:"cachedContentTokenCount,case:ignore"`
	GeminiOutput   count `json:"candidatesTokenCount,case:ignore"`
	GeminiThoughts count `json:"thoughtsTokenCount,case:ignore"`
	GeminiToolUse  count `json:"toolUsePromptTokenCount,case:ignore"`

	// Converse: excluded.
	ConverseInput  count `json:"inputTokens"`
	ConverseOutput count `json:"outputTokens"`
	ConverseRead   count `json:"cacheReadInputTokens"`
	ConverseWrite  count `json:"cacheWriteInputTokens"`
	ConverseSplit  []struct {
		TTL    string `json:"ttl"`
		Tokens count  `json:"inputTokens"`
	} `json:"cacheDetails"`
}

type cacheDetails struct {
	Read  count `json:"cached_tokens"`
	Write count `json:"cache_write_tokens"`
}

func (u *providerUsage) normalise() models.Usage {
	// Gateways repeat a figure under several names, so these are not summed.
	includedRead := max(u.ResponsesDetails.Read, u.CodexRead, u.ChatDetails.Read, u.DeepSeekRead, u.GeminiRead)
	includedWrite := max(u.ResponsesDetails.Write, u.CodexWrite, u.ChatDetails.Write)
	read := int(max(includedRead, u.AnthropicRead, u.ConverseRead))
	write := int(max(includedWrite, u.AnthropicWrite, u.ConverseWrite))
	input := int(max(u.InputTokens, u.ConverseInput, u.PromptTokens, u.GeminiInput))
	if includedRead > 0 || includedWrite > 0 || u.PromptTokens > 0 {
		input = max(0, input-read-write)
	}
	long := int(u.AnthropicSplit.Long)
	for _, part := range u.ConverseSplit {
		if part.TTL == "1h" {
			long += int(part.Tokens)
		}
	}
	long = min(long, write)
	return models.Usage{
		Input:     input + int(u.GeminiToolUse),
		Output:    int(max(u.OutputTokens, u.CompletionTokens, u.ConverseOutput, u.GeminiOutput)) + int(u.GeminiThoughts),
		CacheRead: read, CacheWrite: write - long, LongCacheWrite: long,
	}
}
