// Package webui serves the local page that shows each agent's status, the vault's entries and the log.
// It contains no policy, and cannot read a stored value.
package webui

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/vault"
)

// A Server serves the page to one browser at a time.
type Server struct {
	system   doctor.SystemContext
	broker   *vault.Broker
	listener net.Listener
	sessions sessionStore
	pages    pageRenderer
}

// Listen binds port on loopback; 0 selects a free port. clock is the time source for [IdleTimeout].
func Listen(system doctor.SystemContext, port uint16, clock func() time.Time) (*Server, error) {
	listener, err := net.Listen("tcp", netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port).String())
	if err != nil {
		return nil, err
	}
	return &Server{
		system: system, broker: vault.New(system.Env, system.Dir),
		listener: listener, sessions: sessionStore{clock: clock}, pages: newPageRenderer(system.Env.Home()),
	}, nil
}

// NewLink returns a single-use login URL, and invalidates the previous one.
func (s *Server) NewLink() string {
	return "http://" + s.expectedHost() + "/open/" + s.sessions.issueLoginToken()
}

// expectedHost returns the Host header of a browser that follows a login URL.
func (s *Server) expectedHost() string { return strings.TrimSuffix(s.listener.Addr().String(), ":80") }

// Serve handles requests until ctx is done, and then closes the listener.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:     s.withSecurityChecks(s.newRouter()),
		ReadTimeout: time.Minute,
		ErrorLog:    log.New(io.Discard, "", 0), // a panic may quote a form
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) newRouter() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", s.showLocked)
	mux.HandleFunc("GET /open/{token}", s.handleLogin)
	mux.Handle("GET /static/", http.FileServerFS(assets))
	for pattern, handle := range map[string]func(sessionRequest){
		"GET /s/{session}/{$}":                     s.showOverview,
		"POST /s/{session}/lock":                   s.handleLock,
		"POST /s/{session}/vault":                  s.handleCreateVault,
		"GET /s/{session}/add":                     s.showAdd,
		"POST /s/{session}/add":                    s.handleAdd,
		"GET /s/{session}/secrets/{name}":          s.withEntry(s.showEdit),
		"POST /s/{session}/secrets/{name}":         s.withEntry(s.handleEdit),
		"GET /s/{session}/secrets/{name}/replace":  s.withEntry(s.showReplace),
		"POST /s/{session}/secrets/{name}/replace": s.withEntry(s.handleReplace),
		"GET /s/{session}/secrets/{name}/delete":   s.withEntry(s.showDelete),
		"POST /s/{session}/secrets/{name}/delete":  s.withEntry(s.handleDelete),
		"GET /s/{session}/import":                  s.showUpload,
		"POST /s/{session}/import":                 s.handleUpload,
		"GET /s/{session}/import/{upload}":         s.withUpload(s.showImport),
		"POST /s/{session}/import/{upload}":        s.withUpload(s.handleImport),
	} {
		mux.Handle(pattern, s.requireSession(handle))
	}
	return mux
}
