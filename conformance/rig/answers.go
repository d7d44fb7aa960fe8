package rig

import "maps"

// Each function here gives a reply in one API's two forms: a whole response,
// and the events of a streamed one.

func messagesAnswer(id string, req Request, reply Reply) (object, []object) {
	u := reply.Usage
	usage := object{
		"input_tokens": u.Input, "output_tokens": u.Output,
		"cache_read_input_tokens": u.CacheRead, "cache_creation_input_tokens": u.CacheWrite,
	}
	start := object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": req.Model,
		"content": []object{}, "stop_reason": nil, "usage": usage,
	}
	events := []object{{"type": "message_start", "message": start}}
	content, stop := []object{}, "end_turn"
	add := func(block, empty, delta object) {
		index := len(content)
		content = append(content, block)
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": with(block, empty)},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
	}
	if reply.Text != "" {
		add(object{"type": "text", "text": reply.Text}, object{"text": ""}, object{"type": "text_delta", "text": reply.Text})
	}
	if c := reply.Call; c != nil {
		stop = "tool_use"
		add(object{"type": "tool_use", "id": "toolu_" + id, "name": c.Name, "input": c.Arguments},
			object{"input": object{}}, object{"type": "input_json_delta", "partial_json": compact(c.Arguments)})
	}
	events = append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"})
	return with(start, object{"content": content, "stop_reason": stop}), events
}

func responsesAnswer(id string, req Request, reply Reply) (object, []object) {
	output := []object{}
	if reply.Text != "" {
		output = append(output, object{
			"type": "message", "id": "msg_" + id, "role": "assistant", "status": "completed",
			"content": []object{{"type": "output_text", "text": reply.Text, "annotations": []object{}}},
		})
	}
	if c := reply.Call; c != nil {
		output = append(output, object{
			"type": "function_call", "id": "fc_" + id, "call_id": "call_" + id, "status": "completed",
			"name": c.Name, "arguments": compact(c.Arguments),
		})
	}
	start := object{"id": "resp_" + id, "object": "response", "created_at": 0, "model": req.Model, "status": "in_progress"}
	events := []object{{"type": "response.created", "response": start}}
	for i, item := range output {
		events = append(events,
			object{"type": "response.output_item.added", "output_index": i, "item": item},
			object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	u := reply.Usage
	whole := with(start, object{"status": "completed", "output": output, "usage": object{
		"input_tokens": u.prompt(), "output_tokens": u.Output, "total_tokens": u.prompt() + u.Output,
		"input_tokens_details":  object{"cached_tokens": u.CacheRead, "cache_write_tokens": u.CacheWrite},
		"output_tokens_details": object{"reasoning_tokens": 0},
	}})
	return whole, append(events, object{"type": "response.completed", "response": whole})
}

func chatAnswer(id string, req Request, reply Reply) (object, []object) {
	message, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	if c := reply.Call; c != nil {
		finish = "tool_calls"
		message["tool_calls"] = []object{{
			"index": 0, "id": "call_" + id, "type": "function",
			"function": object{"name": c.Name, "arguments": compact(c.Arguments)},
		}}
	}
	u := reply.Usage
	form := func(kind, key string) object {
		return object{
			"id": "chatcmpl-" + id, "object": kind, "created": 0, "model": req.Model,
			"choices": []object{{"index": 0, key: message, "finish_reason": finish}},
			"usage": object{
				"prompt_tokens": u.prompt(), "completion_tokens": u.Output, "total_tokens": u.prompt() + u.Output,
				"prompt_tokens_details": object{"cached_tokens": u.CacheRead},
			},
		}
	}
	return form("chat.completion", "message"), []object{form("chat.completion.chunk", "delta")}
}

func geminiAnswer(id string, req Request, reply Reply) (object, []object) {
	parts := []object{}
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	if c := reply.Call; c != nil {
		parts = append(parts, object{"functionCall": object{"name": c.Name, "args": c.Arguments}})
	}
	u := reply.Usage
	whole := object{
		"responseId": id, "modelVersion": req.Model,
		"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": u.prompt(), "candidatesTokenCount": u.Output,
			"cachedContentTokenCount": u.CacheRead, "totalTokenCount": u.prompt() + u.Output,
		},
	}
	return whole, []object{whole}
}

func with(base, changes object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, changes)
	return merged
}
