package webui

import (
	"crypto/rand"
	"crypto/subtle"
	"sync"
	"sync/atomic"
	"time"
)

// IdleTimeout is how long an unused login link or session remains valid.
const IdleTimeout = 15 * time.Minute

// A session requires both its id, which is in every URL, and its cookieKey, whose cookie is scoped to
// those URLs. Cookies ignore ports, so an unscoped one would be sent to every server on localhost.
type session struct {
	id, cookieKey string
	csrfToken     string

	notice atomic.Pointer[notice] // shown by the next overview
	upload atomic.Pointer[upload] // between the two steps of an import
}

func (s *session) basePath() string { return "/s/" + s.id + "/" }

// A sessionStore exchanges a single-use login token for the only session.
type sessionStore struct {
	clock func() time.Time

	mu                        sync.Mutex
	loginToken                string
	session                   *session
	tokenIssuedAt, lastUsedAt time.Time
}

func (s *sessionStore) issueLoginToken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loginToken, s.tokenIssuedAt = rand.Text(), s.now()
	return s.loginToken
}

// createSession consumes loginToken and replaces the current session. It returns nil if loginToken is
// incorrect or has expired.
func (s *sessionStore) createSession(loginToken string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !equalTokens(loginToken, s.loginToken) || s.isExpired(s.tokenIssuedAt) {
		return nil
	}
	s.loginToken, s.lastUsedAt = "", s.now()
	s.session = &session{id: rand.Text(), cookieKey: rand.Text(), csrfToken: rand.Text()}
	return s.session
}

// resumeSession returns the current session and resets its idle timer, or nil if id or cookieKey is incorrect.
func (s *sessionStore) resumeSession(id, cookieKey string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isExpired(s.lastUsedAt) {
		s.session = nil
	}
	if s.session == nil || !equalTokens(id, s.session.id) || !equalTokens(cookieKey, s.session.cookieKey) {
		return nil
	}
	s.lastUsedAt = s.now()
	return s.session
}

func (s *sessionStore) endSession() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session = nil
}

// now drops the monotonic clock reading, which does not advance during system sleep.
func (s *sessionStore) now() time.Time { return s.clock().Round(0) }

func (s *sessionStore) isExpired(since time.Time) bool { return s.now().Sub(since) >= IdleTimeout }

func equalTokens(actual, expected string) bool {
	return expected != "" && subtle.ConstantTimeCompare([]byte(actual), []byte(expected)) == 1
}
