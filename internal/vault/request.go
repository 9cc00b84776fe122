package vault

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"secrets-guard/internal/process"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

const (
	maxRequestBytes = 1 << 20 // before the placeholders are expanded
	maxPlaceholders = 100
)

// allowedMethods omits TRACE, which echoes the request, and CONNECT, which names another host.
const allowedMethods wordset.Set = "GET HEAD POST PUT PATCH DELETE OPTIONS"

// A requestTemplate is a validated request whose placeholders are not yet expanded.
type requestTemplate struct {
	method     string
	scheme     string
	domain     domain
	path       template // including the query
	headers    map[string]template
	body       template
	escapeBody func(string) string
}

func parseRequest(r Request) (t requestTemplate, err error) {
	t.method = strings.ToUpper(cmp.Or(r.Method, http.MethodGet))
	if !allowedMethods.Contains(t.method) {
		return t, fmt.Errorf("the method must be one of %s", allowedMethods)
	}
	if r.countBytes() > maxRequestBytes {
		return t, fmt.Errorf("a request has at most %d MiB", maxRequestBytes>>20)
	}
	if err := t.parseURL(r.URL); err != nil {
		return t, err
	}
	if err := t.parseHeaders(r.Headers); err != nil {
		return t, err
	}
	if err := t.parseBody(r.Body); err != nil {
		return t, err
	}
	switch count := len(t.listSecretNames()); {
	case count == 0:
		return t, errors.New("this request uses no secret; put {{secret:NAME}} in a header, or fetch the address with another tool")
	case count > maxPlaceholders:
		return t, fmt.Errorf("a request has at most %d placeholders", maxPlaceholders)
	}
	return t, nil
}

func (r Request) countBytes() int {
	size := len(r.URL) + len(r.Body)
	for name, value := range r.Headers {
		size += len(name) + len(value)
	}
	return size
}

func (t *requestTemplate) parseURL(text string) error {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "#")
	scheme, rest, _ := strings.Cut(text, "://")
	end := strings.IndexAny(rest+"/", "/?")
	origin := scheme + "://" + rest[:end]
	if strings.Contains(origin, "{{") || strings.Contains(origin, "@") {
		return errors.New("a URL's host cannot contain a placeholder or a user; to log in, send the header Authorization: Basic USER:{{secret:NAME}}")
	}
	parsedURL, err := url.Parse(origin)
	if err != nil || parsedURL.Host == "" {
		return errors.New("the URL must start with https:// and a host")
	}
	if t.domain, err = parseURLDomain(parsedURL); err != nil {
		return err
	}
	t.scheme = parsedURL.Scheme
	if t.path, err = parseTemplate(rest[end:]); err != nil {
		return err
	}
	for i, literal := range t.path.literals {
		t.path.literals[i] = encodeInvalidURLBytes(literal)
	}
	if _, err := url.PathUnescape(t.path.expandSample()); err != nil {
		return errors.New("the URL has a % that starts no escape; write it as %25")
	}
	return nil
}

func (t *requestTemplate) parseHeaders(headers map[string]string) (err error) {
	t.headers = map[string]template{}
	for name, value := range headers {
		key := http.CanonicalHeaderKey(name)
		switch _, repeated := t.headers[key]; {
		case !httpguts.ValidHeaderFieldName(name):
			return errors.New("a header's name is one word, and cannot contain a placeholder")
		case rules.ReservedHeaders.Match(strings.ToLower(strings.ReplaceAll(name, "_", "-"))): // CGI treats _ and - as equal
			return fmt.Errorf("the header %s cannot be set; leave it out", key)
		case repeated || !httpguts.ValidHeaderFieldValue(value):
			return fmt.Errorf("the header %s must be given once, on one line", key)
		}
		if t.headers[key], err = parseTemplate(value); err != nil {
			return err
		}
	}
	return nil
}

func (t *requestTemplate) parseBody(text string) (err error) {
	if t.body, err = parseTemplate(text); err != nil {
		return err
	}
	contentType := ""
	if header, found := t.headers["Content-Type"]; found {
		contentType = header.expandSample()
	} else if json.Valid([]byte(t.body.expandSample())) {
		contentType = "application/json"
		t.headers["Content-Type"] = template{literals: []string{contentType}}
	}
	t.escapeBody, err = selectBodyEscaper(contentType, t.body)
	return err
}

// listSecretNames returns the name in each placeholder, including duplicates.
func (t requestTemplate) listSecretNames() []string {
	names := slices.Concat(t.path.names, t.body.names)
	for _, header := range t.headers {
		names = append(names, header.names...)
	}
	return names
}

// findParts returns the parts of the request, other than headers, that refer to the secret name.
func (t requestTemplate) findParts(name string) (parts []string) {
	if slices.Contains(t.body.names, name) {
		parts = append(parts, InBody)
	}
	if slices.Contains(t.path.names, name) {
		parts = append(parts, InURL)
	}
	return parts
}

// buildRequest expands the placeholders. The URL uses the canonical domain that was authorized.
func (t requestTemplate) buildRequest(ctx context.Context, lookup func(name string) string) (*http.Request, error) {
	rawURL := t.scheme + "://" + t.domain.formatAuthority(t.scheme) + t.path.expand(lookup, escapeURL)
	request, err := http.NewRequestWithContext(ctx, t.method, rawURL, strings.NewReader(t.body.expand(lookup, t.escapeBody)))
	if err != nil { // not wrapped, because it quotes the URL
		return nil, newRefusal("bad-request", "the URL is not valid")
	}
	request.Header.Set("User-Agent", "secrets-guard/"+process.Version)
	for name, header := range t.headers {
		text := header.expand(lookup, escapeNone)
		if credentials, ok := strings.CutPrefix(text, "Basic "); ok && name == "Authorization" && strings.Contains(credentials, ":") {
			text = "Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))
		}
		if !httpguts.ValidHeaderFieldValue(text) {
			return nil, newRefusal("bad-request", "a secret of several lines cannot go in the header %s", name)
		}
		request.Header.Set(name, text)
	}
	return request, nil
}
