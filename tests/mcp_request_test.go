//go:build unix

package tests

import (
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/encoding/unicode"
)

const shopPlaceholder = "{{secret:SHOP}}"

// startShopServer starts a loopback server that may receive the secret SHOP, and returns its URL.
func (f fixture) startShopServer(handler http.HandlerFunc, flags ...string) string {
	server := httptest.NewServer(handler)
	f.t.Cleanup(server.Close)
	f.addSecret(storedValue, append([]string{"SHOP", "--domain", server.URL}, flags...)...)
	return server.URL
}

func makeShopRequest(address string) toolArguments {
	return toolArguments{"url": address, "headers": toolArguments{"X-Key": shopPlaceholder}}
}

func TestHTTPRequestDeliversValueInEachPart(t *testing.T) {
	f, received := newVaultFixture(t), make(chan string, 1)
	address := f.startShopServer(func(_ http.ResponseWriter, r *http.Request) {
		var actual string
		switch part := r.URL.Path[1:]; part {
		case "header":
			actual = r.Header.Get("X-Key")
		case "basic":
			_, actual, _ = r.BasicAuth()
		case "query", "form":
			actual = r.FormValue("key")
		case "json":
			assert.Equal(t, "application/json", r.Header.Get("Content-Type"))
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&actual))
		case "xml":
			assert.NoError(t, xml.NewDecoder(r.Body).Decode(&actual))
		default:
			assert.Equal(t, 2, strings.Count(r.URL.EscapedPath(), "/"))
			actual = strings.TrimPrefix(part, "a {b}/")
		}
		received <- actual
	}, "--allow-in", "url,body")
	post := func(path, contentType, body string) toolArguments {
		return toolArguments{"method": "post", "url": address + path, "body": body, "headers": toolArguments{"content-type": contentType}}
	}
	client := f.startMCP(mcpOptions{})
	for _, request := range []toolArguments{
		makeShopRequest(address + "/header"),
		{"url": address + "/basic", "headers": toolArguments{"Authorization": "Basic shop:" + shopPlaceholder}},
		{"url": address + "/query?a=1&key=" + shopPlaceholder},
		{"url": address + "/a {b}/" + shopPlaceholder},
		{"url": address + "/json", "method": "PUT", "body": `"` + shopPlaceholder + `"`},
		post("/form", "application/x-www-form-urlencoded; charset=utf-8", "key="+shopPlaceholder+"&a=1"),
		post("/xml", "text/xml", "<key>"+shopPlaceholder+"</key>"),
	} {
		if assert.Contains(t, client.callOK(requestTool, request), "HTTP 200 OK") {
			assert.Equal(t, storedValue, <-received, request)
		}
	}
}

func TestHTTPRequestIsNotSentIfRefused(t *testing.T) {
	f := newVaultFixture(t)
	failOnRequest := func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.Host) }
	address, other := f.startShopServer(failOnRequest), httptest.NewServer(http.HandlerFunc(failOnRequest))
	defer other.Close()
	host, otherHost := strings.TrimPrefix(address, "http://"), strings.TrimPrefix(other.URL, "http://")
	f.addSecret(testPassphrase, "DEPLOY", "--command", "sh *")
	client := f.startMCP(mcpOptions{})

	var log []string
	for _, c := range []struct {
		request              toolArguments
		expectedMessage, log string
	}{
		{makeShopRequest(other.URL), "--domain " + host + " --domain " + otherHost + " --update", "host-not-allowed SHOP " + otherHost},
		{toolArguments{"url": address + "/?key=" + shopPlaceholder}, "--allow-in url --update", "place-not-allowed SHOP " + host},
		{toolArguments{"url": address, "body": `["` + shopPlaceholder + `"]`}, "--allow-in body --update", "place-not-allowed SHOP " + host},
		{toolArguments{"url": address + "/{{secret:DEPLOY}}"}, runTool, "wrong-tier DEPLOY " + host},
		{toolArguments{"url": address + "/{{secret:API_KEY}}"}, "secretsctl vault add API_KEY --domain " + host + " --allow-in url", "missing-secret API_KEY " + host},
		{toolArguments{"url": address}, "uses no secret", "bad-request " + host},
	} {
		assert.Contains(t, client.callRefused(requestTool, c.request), c.expectedMessage)
		log = append(log, "refused http_request "+c.log)
	}
	assert.Equal(t, log, f.readVaultLog())
}

func TestHTTPRequestDoesNotFollowRedirect(t *testing.T) {
	f := newVaultFixture(t)
	address := f.startShopServer(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/", r.URL.Path)
		http.Redirect(w, r, "/next?k="+url.QueryEscape(r.Header.Get("X-Key")), http.StatusTemporaryRedirect)
	})
	text := f.startMCP(mcpOptions{}).callOK(requestTool, makeShopRequest(address))
	assert.Contains(t, text, "Location: /next?k=<SECRET:SHOP>\n[The redirect was not followed.]")
	assert.NotContains(t, text, "otter")
}

func TestHTTPRequestMasksEchoedValue(t *testing.T) {
	const mask, withheld, failed = "<SECRET:SHOP>", "The body is withheld", "not valid HTTP"
	serveText := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
	}
	serveCompressed := func(encoding string, newCompressor func(io.Writer) io.WriteCloser) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			compressor := newCompressor(w)
			_, _ = io.WriteString(compressor, storedValue)
			_ = compressor.Close()
		}
	}
	serveRaw := func(response string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(connection, response)
			_ = connection.Close()
		}
	}
	gzipped := func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }
	utf16 := func(bom unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, bom).NewEncoder().String(storedValue)
		return encoded
	}
	quoted, _ := json.Marshal(storedValue)
	cases := map[string]struct {
		handler  http.HandlerFunc
		expected string
	}{
		"json":       {serveText(string(quoted)), `"` + mask + `"`},
		"html":       {serveText(html.EscapeString(storedValue)), mask},
		"base64":     {serveText(base64.StdEncoding.EncodeToString([]byte("shop:" + storedValue))), mask},
		"url-in-url": {func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, url.QueryEscape(r.RequestURI)) }, mask},
		"utf-16":     {serveText(utf16(unicode.UseBOM)), mask},
		"no-bom":     {serveText(utf16(unicode.IgnoreBOM)), withheld},
		"at-the-cut": {serveText(strings.Repeat(" ", 16_378) + storedValue + strings.Repeat(" ", 1<<20)), "<SECRE\n["},
		"too-large":  {serveText(strings.Repeat(" ", 16<<20-6) + storedValue), withheld},
		"gzip":       {serveCompressed("gzip", gzipped), mask},
		"unlabelled": {serveCompressed("identity", gzipped), withheld},
		"deflate":    {serveCompressed("deflate", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }), withheld},
		"header":     {serveRaw("HTTP/1.1 401 " + storedValue + "\r\nX-Got: " + storedValue + "\r\n\r\n"), "HTTP 401 Unauthorized\nX-Got: " + mask},
		"cut-short":  {serveRaw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n" + storedValue[:9]), withheld},
		"status":     {serveRaw("HTTP/1.1 " + storedValue + "\r\n\r\n"), failed},
		"bad-header": {serveRaw("HTTP/1.1 200 OK\r\n" + storedValue + "\r\n\r\n"), failed},
		"silent":     {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "the request timed out"},
	}
	f := newVaultFixture(t)
	address := f.startShopServer(func(w http.ResponseWriter, r *http.Request) { cases[r.URL.Path[1:]].handler(w, r) }, "--allow-in", "url")
	client := f.startMCP(mcpOptions{})
	for name, c := range cases {
		request := toolArguments{"url": address + "/" + name + "?key=" + shopPlaceholder}
		if name == "silent" {
			request["timeout_seconds"] = 1
		}
		response, _ := client.call(requestTool, request)
		assert.Contains(t, response, c.expected, name)
		assert.NotRegexp(t, "otter|fjord", response, name)
	}
}

func TestHTTPRequestMasksValueInHeaderName(t *testing.T) {
	f := newVaultFixture(t)
	address := f.startShopServer(func(w http.ResponseWriter, r *http.Request) { w.Header().Set(r.Header.Get("X-Key"), "seen") })
	f.addSecret("otter-LAMP-fjord", "SHOP", "--update")
	assert.Contains(t, f.startMCP(mcpOptions{}).callOK(requestTool, makeShopRequest(address)), "<SECRET:SHOP>: seen")
}

func TestHTTPRequestRequiresTrustedCertificate(t *testing.T) {
	f := newVaultFixture(t)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("X-Key")) }))
	defer server.Close()
	f.addSecret(storedValue, "SHOP", "--domain", server.URL)
	assert.Contains(t, f.startMCP(mcpOptions{}).callRefused(requestTool, makeShopRequest(server.URL)), "certificate is not trusted")

	if runtime.GOOS == "linux" { // macOS takes its roots from the keychain alone
		f.Setenv("SSL_CERT_FILE", f.Write("root.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))))
		assert.Contains(t, f.startMCP(mcpOptions{}).callOK(requestTool, makeShopRequest(server.URL)), "\n\n<SECRET:SHOP>")
	}
}
