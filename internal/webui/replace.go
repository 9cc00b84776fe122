package webui

import (
	"errors"
	"net/http"

	"secrets-guard/internal/vault"
)

// A replaceForm replaces a secret's value and changes nothing else.
type replaceForm struct {
	vault.Entry
	ValueErr, ConfirmationErr error
	Err                       error // not specific to a field
}

func (f replaceForm) ValueField() fieldState {
	return fieldState{ID: "value", FieldErr: f.ValueErr, HasFocus: true}
}

func (f replaceForm) ConfirmationField() fieldState {
	return fieldState{ID: "confirmation", FieldErr: f.ConfirmationErr}
}

func (f replaceForm) render(r sessionRequest, status int) {
	r.render(status, "replace", "Replace the value of "+f.Name+"?", f)
}

func (s *Server) showReplace(r sessionRequest, stored vault.Entry) {
	replaceForm{Entry: stored}.render(r, http.StatusOK)
}

func (s *Server) handleReplace(r sessionRequest, stored vault.Entry) {
	form, value := replaceForm{Entry: stored}, readValue(r, "value")
	if r.PostFormValue("revision") != stored.Revision {
		form.Err = vault.ErrStale
		form.render(r, http.StatusConflict)
		return
	}
	if value != readValue(r, "confirmation") {
		form.ConfirmationErr = errors.New("the two entries differ, so the stored value was kept")
	} else if form.ValueErr = s.broker.Replace(stored, value); form.ValueErr == nil {
		r.redirectWithNotice("Replaced the value of " + stored.Name + ".")
		return
	}
	form.render(r, http.StatusUnprocessableEntity)
}
