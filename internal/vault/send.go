package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"secrets-guard/internal/vault/internal/store"
)

// A Request is an HTTP request in which {{secret:NAME}} is a placeholder for a value.
type Request struct {
	Tool              string // the caller, for the log
	Method, URL, Body string
	Headers           map[string]string
	Approval          Approval
}

// An Approval is the user's decision on one request. Only guarded secrets require one.
type Approval int

const (
	ApprovalUnavailable Approval = iota
	ApprovalPending
	Approved
	Declined
)

// An ApprovalRequest is an error whose text is a prompt for the user. The caller retries with the decision.
type ApprovalRequest string

func (r ApprovalRequest) Error() string { return string(r) }

// Send expands and sends r if the rules of all its secrets allow it, and returns the response as masked
// text. It follows no redirect.
func (b *Broker) Send(ctx context.Context, r Request) (text string, err error) {
	event := usageEvent{tool: r.Tool}
	secrets, request, err := b.authorizeRequest(ctx, r, &event)
	if approval, ok := errors.AsType[ApprovalRequest](err); ok {
		return "", ApprovalRequest(b.maskError(approval, secrets).Error())
	}
	if b.logUsage(event, err); err != nil {
		return "", b.maskError(err, secrets)
	}
	response, err := b.newTransport().RoundTrip(request)
	if err != nil {
		return "", fmt.Errorf("the request to %s failed: %s", event.destination, describeTransportError(ctx, err))
	}
	defer response.Body.Close()
	return formatResponse(ctx, response, secrets, b.newRedactor(secrets, escapeURL, escapeJSON, escapeXML)), nil
}

// authorizeRequest validates and expands r. It records the destination and names in event, even on failure.
func (b *Broker) authorizeRequest(ctx context.Context, r Request, event *usageEvent) ([]store.Secret, *http.Request, error) {
	parsed, err := parseRequest(r)
	if parsed.domain.host != "" {
		event.destination = parsed.domain.String()
	}
	if err != nil {
		return nil, nil, newRefusal("bad-request", "%v", err)
	}
	event.names = sortUnique(parsed.listSecretNames())
	secrets, err := b.loadSecrets(event.names, func(name string) Rules {
		return Rules{Domains: []string{event.destination}, AllowIn: parsed.findParts(name)}
	})
	if err != nil {
		return nil, nil, err
	}
	values := map[string]string{}
	for _, secret := range secrets {
		if err := parsed.authorizeSecret(secret); err != nil {
			return secrets, nil, err
		}
		values[secret.Name] = secret.Value
	}
	if err := checkApproval(r, parsed, secrets); err != nil {
		return secrets, nil, err
	}
	request, err := parsed.buildRequest(ctx, func(name string) string { return values[name] })
	return secrets, request, err
}

func (t requestTemplate) authorizeSecret(secret store.Secret) error {
	current, parts := newEntry(secret).Rules, t.findParts(secret.Name)
	wider := current
	wider.AllowIn = sortUnique(slices.Concat(current.AllowIn, parts))
	switch {
	case current.Tier != Scoped && current.Tier != Guarded:
		return newRefusal("wrong-tier", "%s is a %s secret, which goes only to commands; use it with the run_with_secrets tool", secret.Name, secret.Tier)
	case !matchesDomain(current.Domains, t.domain.String()):
		reason := "does not go to " + t.domain.String()
		if current.HasDestination() {
			reason += ", only to " + strings.Join(current.Domains, ", ")
		}
		wider.Domains = slices.Concat(current.Domains, []string{t.domain.String()})
		return newRuleRefusal("host-not-allowed", secret, reason, wider)
	case !isSubset(parts, current.AllowIn):
		allowedParts := strings.Join(append([]string{"headers"}, current.AllowIn...), " and ")
		return newRuleRefusal("place-not-allowed", secret, "goes in a request's "+allowedParts+", and nowhere else", wider)
	}
	return nil
}

func checkApproval(r Request, parsed requestTemplate, secrets []store.Secret) error {
	var guarded []string
	for _, secret := range secrets {
		if Tier(secret.Tier) == Guarded {
			guarded = append(guarded, secret.Name)
		}
	}
	names := strings.Join(guarded, " and ")
	switch {
	case guarded == nil || r.Approval == Approved:
		return nil
	case r.Approval == ApprovalPending:
		return ApprovalRequest(fmt.Sprintf("Send %s to %s, this once?\n\n%s", names, parsed.domain, formatPreview(r, parsed)))
	case r.Approval == Declined:
		return newRefusal("declined", "the user did not approve this use of %s; do not try again unless they ask", names)
	}
	return newRefusal("nobody-to-ask", "the user approves each use of %s, and this client cannot ask them: it lacks MCP elicitation", names)
}

// formatPreview quotes the text of r, so that the model cannot forge a part of the approval prompt.
func formatPreview(r Request, parsed requestTemplate) string {
	const maxQuotedBytes = 500
	quote := func(text string) string {
		if len(text) > maxQuotedBytes {
			return fmt.Sprintf("%+q and %d more bytes", text[:maxQuotedBytes], len(text)-maxQuotedBytes)
		}
		return fmt.Sprintf("%+q", text)
	}
	lines := []string{parsed.method + " " + quote(r.URL)}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		lines = append(lines, quote(name+": "+r.Headers[name]))
	}
	if r.Body != "" {
		lines = append(lines, "Body: "+quote(r.Body))
	}
	return strings.Join(lines, "\n")
}

// newTransport uses a proxy only as a TLS tunnel, in which it cannot read a secret.
func (b *Broker) newTransport() *http.Transport {
	const maxHeaderBytes = 64 << 10
	proxy := (&httpproxy.Config{
		HTTPSProxy: cmp.Or(b.env.Get("HTTPS_PROXY"), b.env.Get("https_proxy")),
		NoProxy:    cmp.Or(b.env.Get("NO_PROXY"), b.env.Get("no_proxy")),
	}).ProxyFunc()
	return &http.Transport{
		Proxy:                  func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		DisableKeepAlives:      true, // net/http logs what arrives on an idle connection
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}
