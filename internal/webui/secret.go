package webui

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"secrets-guard/internal/vault"
)

// A secretForm adds or edits a secret. It has no field for a value, so none can be rendered.
type secretForm struct {
	vault.Entry
	Stored *vault.Entry // nil when adding
	// Unsaved is what a stale form submitted, without any secret. The fields show Stored instead.
	Unsaved     *secretForm
	FieldErrors vault.ValidationErrors
	Err         error // not specific to a field
}

func (f secretForm) IsEditing() bool { return f.Stored != nil }

// A fieldState is the template data of one form control.
type fieldState struct {
	ID       string
	FieldErr error
	HasFocus bool
}

// Field returns the state of the control for name. The first invalid field has the focus.
func (f secretForm) Field(name vault.Field) fieldState {
	order := []vault.Field{vault.NameField, vault.ValueField, vault.DescriptionField, vault.DomainsField, vault.CommandsField}
	first := slices.IndexFunc(order, func(name vault.Field) bool { return f.FieldErrors[name] != nil })
	return fieldState{ID: string(name), FieldErr: f.FieldErrors[name], HasFocus: name == order[max(first, 0)]}
}

func (f secretForm) AllowsPart(part string) bool { return slices.Contains(f.AllowIn, part) }

func (f secretForm) render(r sessionRequest, status int) {
	title := "Add a secret"
	if f.IsEditing() {
		title = "Edit " + f.Name
	}
	r.render(status, "secret", title, f)
}

// submit calls save if f is valid. Otherwise, or if save fails, it renders f again.
func (f secretForm) submit(r sessionRequest, save func(vault.Entry, string) error, value string) {
	if len(f.FieldErrors) == 0 {
		switch err := save(f.Entry, value); {
		case err == nil:
			r.redirectWithNotice("Saved " + f.Name + ".")
			return
		case errors.Is(err, vault.ErrNeedsValue), errors.Is(err, vault.ErrWrongValue):
			f.FieldErrors[vault.ValueField] = err
		default:
			f.Err = err
		}
	}
	f.resetSecretFields()
	f.render(r, http.StatusUnprocessableEntity)
}

// resetSecretFields gives each field that contains a secret its stored content. An empty
// field would erase the stored content when the form is submitted again.
func (f *secretForm) resetSecretFields() {
	stored := *cmp.Or(f.Stored, &vault.Entry{Tier: f.Tier})
	if f.FieldErrors.ContainsSecret(vault.NameField) {
		f.Name = ""
	}
	if f.FieldErrors.ContainsSecret(vault.DescriptionField) {
		f.Description = stored.Description
	}
	if f.FieldErrors.ContainsSecret(vault.DomainsField) || f.FieldErrors.ContainsSecret(vault.CommandsField) {
		f.Domains, f.Commands = stored.Domains, stored.Commands
		if (f.Tier == vault.Basic) != (stored.Tier == vault.Basic) {
			// The submitted tier would ignore the stored list. Restoring the tier hides the invalid field.
			f.Rules, f.Err = stored.Rules, cmp.Or(f.FieldErrors[vault.DomainsField], f.FieldErrors[vault.CommandsField])
		}
	}
}

func (s *Server) showAdd(r sessionRequest) { secretForm{}.render(r, http.StatusOK) }

func (s *Server) handleAdd(r sessionRequest) {
	entry, value := readSecretForm(r, strings.TrimSpace(r.PostFormValue("name")))
	secretForm{Entry: entry, FieldErrors: s.broker.ValidateAdd(entry, value)}.submit(r, s.broker.Add, value)
}

func (s *Server) showEdit(r sessionRequest, stored vault.Entry) {
	secretForm{Entry: stored, Stored: &stored}.render(r, http.StatusOK)
}

func (s *Server) handleEdit(r sessionRequest, stored vault.Entry) {
	entry, proof := readSecretForm(r, stored.Name)
	entry.Revision = r.PostFormValue("revision")
	form := secretForm{Entry: entry, Stored: &stored, FieldErrors: s.broker.ValidateUpdate(entry, proof)}
	if entry.Revision != stored.Revision {
		form.resetSecretFields()
		secretForm{Entry: stored, Stored: &stored, Unsaved: &form, Err: vault.ErrStale}.render(r, http.StatusConflict)
		return
	}
	form.submit(r, s.broker.Update, proof)
}

func (s *Server) showDelete(r sessionRequest, stored vault.Entry) {
	r.render(http.StatusOK, "delete", "Delete "+stored.Name+"?", stored)
}

func (s *Server) handleDelete(r sessionRequest, stored vault.Entry) {
	if err := s.broker.Remove(stored.Name); err != nil {
		r.renderError(http.StatusConflict, "Nothing was deleted", err)
		return
	}
	r.redirectWithNotice("Deleted " + stored.Name + ".")
}

// withEntry passes handle the entry whose name is in the URL.
func (s *Server) withEntry(handle func(sessionRequest, vault.Entry)) func(sessionRequest) {
	return func(r sessionRequest) {
		switch entry, err := s.broker.GetEntry(r.PathValue("name")); {
		case errors.Is(err, vault.ErrNotFound):
			r.renderError(http.StatusNotFound, "No such secret", vault.ErrNotFound)
		case err != nil:
			r.renderError(http.StatusConflict, "This secret cannot be opened", err)
		default:
			handle(r, entry)
		}
	}
}

// readSecretForm ignores the fields of other tiers, which are hidden.
func readSecretForm(r sessionRequest, name string) (entry vault.Entry, value string) {
	entry = vault.Entry{Name: name, Description: strings.TrimSpace(r.PostFormValue("description"))}
	if entry.Tier = vault.Tier(r.PostFormValue("tier")); entry.Tier == vault.Basic {
		entry.Commands = splitLines(r.PostFormValue("commands"))
	} else {
		entry.Domains, entry.AllowIn = splitHosts(r.PostFormValue("domains")), r.PostForm["allow_in"]
	}
	return entry, readValue(r, "value")
}

// readValue returns the form field id with LF line breaks, which browsers send as CRLF, and none at its end.
func readValue(r sessionRequest, id string) string {
	return strings.TrimRight(strings.ReplaceAll(r.PostFormValue(id), "\r\n", "\n"), "\n")
}

func splitHosts(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func splitLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
