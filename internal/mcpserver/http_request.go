package mcpserver

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"secrets-guard/internal/vault"
)

const approvalInputID = "approve"

// approvalSchema has a field because a client may accept an empty form without prompting.
const approvalSchema = `{"type":"object","properties":{"` + approvalInputID + `":{"type":"boolean","title":"Send this request"}}}`

type requestArguments struct {
	Method  string            `json:"method,omitempty" jsonschema:"GET unless given."`
	URL     string            `json:"url" jsonschema:"An https URL, or http for this machine."`
	Headers map[string]string `json:"headers,omitempty" jsonschema:"Such as Authorization: Bearer {{secret:NAME}}. Basic USER:{{secret:NAME}} is encoded for you."`
	Body    string            `json:"body,omitempty" jsonschema:"Text. A value is escaped as the Content-Type needs."`
	Timeout int               `json:"timeout_seconds,omitempty" jsonschema:"60 unless given, and at most 600."`
}

// An httpTool serves http_request. It bypasses [addTool], which may request roots, because older protocol
// versions allow one round of input requests and the approval needs it.
type httpTool struct {
	broker  *vault.Broker
	pending sync.Map // the keys of the unanswered approval requests
}

// computeApprovalKey binds an approval to the request with state and args.
func computeApprovalKey(state string, args requestArguments) [sha256.Size]byte {
	encoded, _ := json.Marshal(args) // plain data always encodes
	return sha256.Sum256(append(encoded, state...))
}

func (h *httpTool) sendRequest(ctx context.Context, request *mcp.CallToolRequest, args requestArguments) (_ *mcp.CallToolResult, _ any, err error) {
	defer recoverPanic(&err)
	ctx, cancel := withTimeout(ctx, args.Timeout)
	defer cancel()
	text, err := h.broker.Send(ctx, vault.Request{
		Tool: requestTool, Method: args.Method, URL: args.URL, Headers: args.Headers, Body: args.Body, Approval: h.consumeApproval(request, args),
	})
	if prompt, ok := errors.AsType[vault.ApprovalRequest](err); ok {
		state := rand.Text()
		h.pending.Store(computeApprovalKey(state, args), nil)
		form := &mcp.ElicitParams{Message: string(prompt), RequestedSchema: json.RawMessage(approvalSchema)}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{approvalInputID: form}, RequestState: state}, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
}

// consumeApproval accepts a response once, and only for an approval that this server requested.
func (h *httpTool) consumeApproval(request *mcp.CallToolRequest, args requestArguments) vault.Approval {
	response, hasResponse := request.Params.InputResponses[approvalInputID].(*mcp.ElicitResult)
	_, isPending := h.pending.LoadAndDelete(computeApprovalKey(request.Params.RequestState, args))
	switch {
	case !supportsForms(request.ClientCapabilities()):
		return vault.ApprovalUnavailable
	case !isPending:
		return vault.ApprovalPending
	case !hasResponse || response.Action != "accept":
		return vault.Declined
	case response.Content[approvalInputID] == nil || response.Content[approvalInputID] == true:
		return vault.Approved
	}
	return vault.Declined
}

// supportsForms reports whether client supports form elicitation, the default if it declares no mode.
func supportsForms(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}
