package webui_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/vault"
	"secrets-guard/internal/webui"
)

func assertLocked(t *testing.T, page htmlResponse) {
	t.Helper()
	assert.Equal(t, http.StatusForbidden, page.StatusCode)
	assert.Contains(t, page.body, "For a new link")
	assert.NotContains(t, page.body, "/s/")
}

func TestServerListensOnLoopback(t *testing.T) {
	assert.Regexp(t, `^http://127\.0\.0\.1:\d+$`, newFixture(t).origin)
}

func TestLoginLinkIsSingleUse(t *testing.T) {
	s := newFixture(t)
	cancelled, link := s.server.NewLink(), s.server.NewLink()
	assertLocked(t, s.get(cancelled))

	s.send(s.newRequest(http.MethodHead, link, nil))
	prefetch := s.newRequest(http.MethodGet, link, nil)
	prefetch.Header.Set("Sec-Purpose", "prefetch;prerender")
	assertLocked(t, s.send(prefetch))

	page := s.get(link)
	assert.Equal(t, http.StatusOK, page.StatusCode)
	assert.NotContains(t, page.Request.URL.String()+page.body, link[strings.LastIndex(link, "/")+1:])
	assertLocked(t, s.get(link))
	assertLocked(t, s.get(s.base)) // the earlier session
}

func TestLoginLinkExpires(t *testing.T) {
	s := newFixture(t)
	link := s.server.NewLink()
	s.advanceClock(webui.IdleTimeout)
	assertLocked(t, s.get(link))
}

func TestSessionRequiresURLAndCookie(t *testing.T) {
	s := newFixture(t)
	base, err := url.Parse(s.base)
	require.NoError(t, err)
	cookie := s.client.Jar.Cookies(base)[0]
	assert.Empty(t, s.client.Jar.Cookies(base.JoinPath("../..")), "it would go to every server on this host")

	s.client.Jar = nil
	getWithCookies := func(targetURL string, cookies ...*http.Cookie) htmlResponse {
		request := s.newRequest(http.MethodGet, targetURL, nil)
		for _, cookie := range cookies {
			request.AddCookie(cookie)
		}
		return s.send(request)
	}
	foreignCookie := &http.Cookie{Name: cookie.Name, Value: "stray"}
	assertLocked(t, getWithCookies(s.base))
	assertLocked(t, getWithCookies(s.base, foreignCookie))
	assertLocked(t, getWithCookies(s.origin+"/s/other/", cookie))
	assertLocked(t, getWithCookies(s.origin+"/", cookie))
	assertLocked(t, s.post(s.base+"secrets/KEY/delete"))
	assert.Equal(t, http.StatusOK, getWithCookies(s.base, foreignCookie, cookie).StatusCode)
	assert.Equal(t, []string{"KEY"}, s.listNames())
}

func TestServerRejectsForeignHost(t *testing.T) {
	s := newFixture(t)
	link := s.server.NewLink()
	port := s.origin[strings.LastIndex(s.origin, ":"):]
	for _, host := range []string{"rebound.example" + port, "127.0.0.1.example" + port, "127.0.0.1"} {
		for _, targetURL := range []string{link, s.base, s.origin + "/static/style.css"} {
			request := s.newRequest(http.MethodGet, targetURL, nil)
			request.Host = host
			page := s.send(request)
			assert.Equal(t, http.StatusForbidden, page.StatusCode)
			assert.Contains(t, page.body, "address unchanged")
		}
	}
	assert.Equal(t, http.StatusOK, s.get(link).StatusCode)
}

func TestServerRejectsCrossOriginForms(t *testing.T) {
	s := newFixture(t)
	for _, path := range []string{"secrets/KEY/delete", "secrets/KEY", "add", "import", "import/any", "vault", "lock"} {
		for _, header := range [][2]string{
			{"Origin", "https://site.example"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "null"},
			{"Sec-Fetch-Site", "same-site"}, {"Sec-Fetch-Site", "cross-site"},
		} {
			request := s.newFormRequest(s.base + path)
			request.Header.Set(header[0], header[1])
			assert.Equal(t, http.StatusForbidden, s.send(request).StatusCode, path, header)
		}
		for _, token := range []string{"", "wrong"} {
			assert.Equal(t, http.StatusForbidden, s.post(s.base+path, "csrf", token).StatusCode, path)
		}
	}
	assert.Equal(t, http.StatusOK, s.get(s.base+"secrets/KEY/delete").StatusCode)
	assert.Equal(t, []string{"KEY"}, s.listNames())
}

func TestResponsesSetSecurityHeaders(t *testing.T) {
	s := newFixture(t)
	for _, targetURL := range []string{s.base, s.base + "add", s.base + "secrets/NONE", s.origin, s.origin + "/open/spent", s.origin + "/static/style.css"} {
		page := s.get(targetURL)
		policy := page.Header.Get("Content-Security-Policy")
		assert.Contains(t, policy, "default-src 'none'")
		assert.Contains(t, policy, "frame-ancestors 'none'")
		assert.Contains(t, policy, "script-src 'self';")
		assert.Equal(t, "no-store", page.Header.Get("Cache-Control"))
		assert.Equal(t, "same-origin", page.Header.Get("Referrer-Policy"))
		assert.Equal(t, "nosniff", page.Header.Get("X-Content-Type-Options"))
	}
}

func TestSessionExpiresWhenIdle(t *testing.T) {
	s := newFixture(t)
	for range 3 {
		s.advanceClock(15*time.Minute - time.Second)
		page := s.get(s.base)
		require.Equal(t, http.StatusOK, page.StatusCode)
		assert.Equal(t, "900; url=/", page.Header.Get("Refresh"))
	}
	s.advanceClock(10 * time.Minute)
	s.get(s.origin + "/s/other/") // an unauthenticated request does not extend the session
	s.advanceClock(5 * time.Minute)
	assertLocked(t, s.post(s.base+"secrets/KEY/delete"))
	assertLocked(t, s.get(s.base))

	s.logIn()
	assert.Contains(t, s.get(s.base).body, "api.example.com")
}

func TestLockEndsSession(t *testing.T) {
	s := newFixture(t)
	assertLocked(t, s.post(s.base+"lock"))
	assertLocked(t, s.get(s.base))
}

func TestServerRejectsOversizedRequests(t *testing.T) {
	s := newFixture(t)
	makeDotenv := func(size int) string {
		line := "API_TOKEN=" + otherValue + "\n"
		return line + strings.Repeat("#", size-len(line))
	}
	assert.Contains(t, s.upload(makeDotenv(vault.MaxDotenvBytes)).body, "API_TOKEN")
	assert.Contains(t, s.upload(makeDotenv(vault.MaxDotenvBytes+1)).findFieldError("file"), "at most 4 MiB")
	assert.Equal(t, http.StatusRequestEntityTooLarge, s.upload(makeDotenv(vault.MaxDotenvBytes+100<<10)).StatusCode)
	assert.Equal(t, http.StatusRequestEntityTooLarge, s.post(s.base+"add", "value", strings.Repeat("x", vault.MaxDotenvBytes+100<<10)).StatusCode)
}
