package vault

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests stop before anything is sent.

func TestAuthorizeRequestUsesCanonicalHost(t *testing.T) {
	b := newBroker(t)
	rules := domainRules("API.shop.example.", "*.eu.shop.example", "https://bücher.example/", "db.example:8443", "http://localhost", "::1")
	require.NoError(t, b.Add(Entry{Name: "KEY", Rules: rules}, testValue))
	for address, expected := range map[string]string{
		"https://api.shop.example":            "https://api.shop.example",
		"HTTPS://Api.Shop.Example.:443/a?b#c": "https://api.shop.example/a?b",
		"https://api.shop.example?@b.example": "https://api.shop.example?@b.example",
		"https://a.b.eu.shop.example/":        "https://a.b.eu.shop.example/",
		"https://BÜCHER.example/ü x":          "https://xn--bcher-kva.example/%C3%BC%20x",
		"https://db.example:08443/":           "https://db.example:8443/",
		"http://localhost/":                   "http://localhost/",
		"https://[0:0::1]/":                   "https://[::1]/",

		"http://api.shop.example/": "", "http://api.shop.example:443/": "", "ftp://api.shop.example/": "", "api.shop.example": "",
		"https://api.shop.example:444/": "", "https://db.example/": "", "http://localhost:81/": "", "https://a.eu.shop.example:8443/": "",
		"https://api.shop.example.b.example/": "", "https://xapi.shop.example/": "", "https://x.api.shop.example/": "",
		"https://eu.shop.example/": "", "https://neu.shop.example/": "", "https://.eu.shop.example/": "", "https://*.eu.shop.example/": "",
		"https://api.shop.example@b.example/": "", "https://user@api.shop.example/": "", `https://b.example\.eu.shop.example/`: "",
		"https://b.example#.eu.shop.example": "", "https://b.example／.eu.shop.example/": "", "https://b.example%2f.eu.shop.example/": "",
		"https://\u0430pi.shop.example/": "", "https://api.shop.example../": "", "https://[::1%25eth0]/": "",
		"https://{{secret:KEY}}.eu.shop.example/": "", "https://api.shop.example:{{secret:KEY}}/": "",
	} {
		_, request, err := b.authorizeRequest(t.Context(), Request{URL: address, Headers: map[string]string{"X-Key": "{{secret:KEY}}"}}, &usageEvent{})
		if expected == "" {
			assert.Error(t, err, address)
		} else if assert.NoError(t, err, address) {
			assert.Equal(t, expected, request.URL.String())
		}
	}
}

func TestParseDomainRejectsInvalidHosts(t *testing.T) {
	for text := range strings.FieldsSeq(`* *.com *.co.uk *.github.io a*.example a.*.example *.127.0.0.1 a.example/path
		user@a.example a.example:0 a.example:70000 a..example http://a.example ftp://a.example :443`) {
		_, err := parseDomain(text)
		assert.Error(t, err, text)
	}
}

func TestParseRequestRejectsMalformedInput(t *testing.T) {
	const key, address = "{{secret:KEY}}", "https://a.example/"
	makeHeaders := func(name, value string) map[string]string { return map[string]string{"X-Key": key, name: value} }
	for _, c := range []struct {
		request  Request
		expected string
	}{
		{Request{URL: address}, "uses no secret"},
		{Request{URL: address + "#" + key}, "uses no secret"},
		{Request{URL: address + key, Method: "trace"}, "method"},
		{Request{URL: address + "{{secret:KEY"}, "not closed"},
		{Request{URL: address + "?a=%" + key}, "starts no escape"},
		{Request{URL: address + strings.Repeat(key, 101)}, "at most 100"},
		{Request{URL: address + key, Body: strings.Repeat("x", maxRequestBytes)}, "at most 1 MiB"},
		{Request{URL: address, Headers: makeHeaders(key, "1")}, "header's name"},
		{Request{URL: address, Headers: makeHeaders("hOST", "b.example")}, "cannot be set"},
		{Request{URL: address, Headers: makeHeaders("Range", "bytes=0-3")}, "cannot be set"},
		{Request{URL: address, Headers: makeHeaders("accept_encoding", "br")}, "cannot be set"},
		{Request{URL: address, Headers: makeHeaders("X-A", "1\r\nHost: b.example")}, "on one line"},
		{Request{URL: address, Headers: makeHeaders("x-key", "1")}, "once"},
		{Request{URL: address, Body: "a=" + key}, "needs a Content-Type"},
		{Request{URL: address, Body: `{"a":` + key + `}`, Headers: makeHeaders("Content-Type", "application/json")}, "inside a string"},
		{Request{URL: address, Body: `{"a":"\u00` + key + `"}`, Headers: makeHeaders("Content-Type", "application/json")}, "valid JSON"},
		{Request{URL: address, Body: "a=%4" + key, Headers: makeHeaders("Content-Type", "application/x-www-form-urlencoded")}, "starts no escape"},
	} {
		_, err := parseRequest(c.request)
		assert.ErrorContains(t, err, c.expected)
	}
}

func TestTransportProxiesOnlyRemoteTLS(t *testing.T) {
	b := New([]string{"HTTP_PROXY=http://plain.example", "https_proxy=http://tunnel.example", "NO_PROXY=inside.example"}, "")
	for address, proxied := range map[string]bool{
		"https://a.example": true, "https://inside.example": false, "http://localhost:8080": false, "https://127.0.0.1": false,
	} {
		proxy, err := b.newTransport().Proxy(httptest.NewRequest(http.MethodGet, address, nil))
		require.NoError(t, err)
		assert.Equal(t, proxied, proxy != nil && proxy.Host == "tunnel.example", address)
		assert.Equal(t, proxied, proxy != nil, address)
	}
}
