package webui

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

//go:embed pages static
var assets embed.FS

// A pageData is the data that is passed to every page template.
type pageData struct {
	Title      string
	Base, CSRF string // empty outside a session
	Data       any
}

type pageRenderer struct{ templates *template.Template }

func newPageRenderer(home string) pageRenderer {
	const slash = string(filepath.Separator)
	funcs := template.FuncMap{
		"formatSentence": formatSentence,
		"abbreviateHome": strings.NewReplacer(filepath.Clean(home)+slash, "~"+slash).Replace,
		"join":           strings.Join,
		"splitCommands":  splitCommands,
		"groupByFix":     groupByFix,
	}
	return pageRenderer{template.Must(template.New("").Funcs(funcs).ParseFS(assets, "pages/*.html"))}
}

func (p pageRenderer) render(w http.ResponseWriter, status int, name string, data pageData) {
	var page bytes.Buffer
	if err := p.templates.ExecuteTemplate(&page, name+".html", data); err != nil {
		http.Error(w, "This page cannot be shown, which is a bug in secretsctl.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // fails only if the client has disconnected
}

// formatSentence capitalizes err, and appends a full stop unless it may end in a command to copy.
func formatSentence(err error) string {
	if err == nil {
		return ""
	}
	text := err.Error()
	if !strings.Contains(text, "run: ") {
		text += "."
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// A segment is text, and the command that follows it.
type segment struct{ Text, Code string }

// splitCommands splits message at its commands, which occur between backticks or after "run: ".
func splitCommands(message string) (segments []segment) {
	message = strings.Replace(message, "run: ", "run `", 1)
	for message != "" {
		var next segment
		next.Text, message, _ = strings.Cut(message, "`")
		next.Code, message, _ = strings.Cut(message, "`")
		segments = append(segments, next)
	}
	return segments
}

// A sessionRequest is an authenticated request, with its response writer.
type sessionRequest struct {
	*http.Request
	w       http.ResponseWriter
	session *session
	pages   pageRenderer
}

func (r sessionRequest) render(status int, page, title string, data any) {
	r.pages.render(r.w, status, page, pageData{Title: title, Base: r.session.basePath(), CSRF: r.session.csrfToken, Data: data})
}

func (r sessionRequest) renderError(status int, title string, err error) {
	r.render(status, "error", title, err)
}

// A notice reports a completed change.
type notice struct {
	Text    string
	Details []string
}

// redirectWithNotice redirects to the overview, so that a reload does not resubmit the form.
func (r sessionRequest) redirectWithNotice(text string, details ...string) {
	r.session.notice.Store(&notice{text, details})
	http.Redirect(r.w, r.Request, r.session.basePath(), http.StatusSeeOther)
}
