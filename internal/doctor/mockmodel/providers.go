package mockmodel

// An eventEncoder returns one response as a provider's event stream: call, or the final message if call
// is nil.
type eventEncoder func(id string, call *Call) []Object

const finalMessage = "done"

// encodeMessages implements Anthropic's Messages API.
func encodeMessages(id string, call *Call) []Object {
	block := Object{"type": "text", "text": ""}
	delta := Object{"type": "text_delta", "text": finalMessage}
	stop := "end_turn"
	if call != nil {
		block = Object{"type": "tool_use", "id": id, "name": call.Tool, "input": Object{}}
		delta = Object{"type": "input_json_delta", "partial_json": encodeJSON(call.Input)}
		stop = "tool_use"
	}
	usage := Object{"input_tokens": 1, "output_tokens": 1}
	message := Object{"id": "msg_" + id, "type": "message", "role": "assistant", "content": []Object{}, "usage": usage}
	return []Object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": Object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

// encodeResponses implements OpenAI's Responses API.
func encodeResponses(id string, call *Call) []Object {
	var item Object
	switch {
	case call == nil:
		item = Object{"type": "message", "role": "assistant", "content": []Object{{"type": "output_text", "text": finalMessage}}}
	case call.Text != "":
		item = Object{"type": "custom_tool_call", "call_id": id, "name": call.Tool, "input": call.Text}
	default:
		item = Object{"type": "function_call", "call_id": id, "name": call.Tool, "arguments": encodeJSON(call.Input)}
	}
	if call != nil && call.Namespace != "" {
		item["namespace"] = call.Namespace
	}
	response := Object{"id": "resp_" + id}
	return []Object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

// encodeChatCompletions implements OpenAI's Chat Completions API.
func encodeChatCompletions(id string, call *Call) []Object {
	delta, finish := Object{"role": "assistant", "content": finalMessage}, "stop"
	if call != nil {
		function := Object{"name": call.Tool, "arguments": encodeJSON(call.Input)}
		calls := []Object{{"index": 0, "id": id, "type": "function", "function": function}}
		delta, finish = Object{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	chunk := func(choice Object) Object {
		return Object{"id": "chat_" + id, "object": "chat.completion.chunk", "choices": []Object{choice}}
	}
	return []Object{
		chunk(Object{"index": 0, "delta": delta}),
		chunk(Object{"index": 0, "delta": Object{}, "finish_reason": finish}),
	}
}

// encodeGenerateContent implements Google's Gemini API.
func encodeGenerateContent(_ string, call *Call) []Object {
	part := Object{"text": finalMessage}
	if call != nil {
		part = Object{"functionCall": Object{"name": call.Tool, "args": call.Input}}
	}
	content := Object{"role": "model", "parts": []Object{part}}
	return []Object{{"candidates": []Object{{"content": content, "finishReason": "STOP"}}}}
}
