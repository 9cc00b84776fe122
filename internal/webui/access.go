package webui

import (
	"errors"
	"fmt"
	"net/http"

	"secrets-guard/internal/vault"
)

const (
	cookieName            = "secrets-guard"
	contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	maxRequestBytes       = vault.MaxDotenvBytes + 64<<10 // the largest file, plus the form that contains it
)

// withSecurityChecks sets the security headers, and rejects cross-origin requests and foreign Host headers.
func (s *Server) withSecurityChecks(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin") // with no-referrer, the page's forms would send "Origin: null"
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		if r.Host != s.expectedHost() { // prevents DNS rebinding
			http.Error(w, "Use the link that secretsctl ui printed, with its address unchanged.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// handleLogin redirects, so that the login token remains in neither the address bar nor the history.
func (s *Server) handleLogin(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead || r.Header.Get("Sec-Purpose") != "" {
		s.showLocked(w, r) // a preview or a prefetch must not consume the token
		return
	}
	session := s.sessions.createSession(r.PathValue("token"))
	if session == nil {
		s.renderLockedPage(w, "This link is used up")
		return
	}
	// Strict would omit the cookie after a click in a web-based terminal.
	http.SetCookie(w, &http.Cookie{Name: cookieName, Value: session.cookieKey, Path: session.basePath(), HttpOnly: true, SameSite: http.SameSiteLaxMode})
	http.Redirect(w, r, session.basePath(), http.StatusSeeOther)
}

func (s *Server) handleLock(r sessionRequest) {
	s.sessions.endSession()
	http.Redirect(r.w, r.Request, "/", http.StatusSeeOther)
}

func (s *Server) showLocked(w http.ResponseWriter, _ *http.Request) {
	s.renderLockedPage(w, "This page is locked")
}

func (s *Server) renderLockedPage(w http.ResponseWriter, title string) {
	s.pages.render(w, http.StatusForbidden, "locked", pageData{Title: title, Data: IdleTimeout.Minutes()})
}

// requireSession calls handle only for the current session, and for a POST only with a valid CSRF token.
func (s *Server) requireSession(handle func(sessionRequest)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		session := s.findSession(r)
		if session == nil {
			s.showLocked(w, r)
			return
		}
		// An idle tab navigates to a URL that does not extend the session.
		w.Header().Set("Refresh", fmt.Sprintf("%.0f; url=/", IdleTimeout.Seconds()))
		request := sessionRequest{Request: r, w: w, session: session, pages: s.pages}
		if r.Method != http.MethodPost || parseVerifiedForm(request) {
			handle(request)
		}
	}
}

// findSession tries each cookie, because a server on another port can set one with the same name.
func (s *Server) findSession(r *http.Request) *session {
	for _, cookie := range r.CookiesNamed(cookieName) {
		if session := s.sessions.resumeSession(r.PathValue("session"), cookie.Value); session != nil {
			return session
		}
	}
	return nil
}

// parseVerifiedForm parses the form of r and verifies its CSRF token. On failure it writes an error page.
func parseVerifiedForm(r sessionRequest) bool {
	r.Body = http.MaxBytesReader(r.w, r.Body, maxRequestBytes)
	// A memory limit equal to the request limit keeps uploads off the disk.
	err := errors.Join(r.ParseForm(), r.ParseMultipartForm(maxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		r.renderError(http.StatusRequestEntityTooLarge, "That is too large", errTooLarge)
		return false
	}
	if !equalTokens(r.PostFormValue("csrf"), r.session.csrfToken) {
		r.renderError(http.StatusForbidden, "Nothing was changed", errors.New("this form did not come from this page"))
		return false
	}
	return true
}
