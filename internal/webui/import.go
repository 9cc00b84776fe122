package webui

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"

	"secrets-guard/internal/vault"
)

var errTooLarge = fmt.Errorf("the page takes a file or a form of at most %d MiB", vault.MaxDotenvBytes>>20)

// An upload is a dotenv file that is kept in memory while the user selects secrets, so that its values
// are never sent back to the browser.
type upload struct {
	id    string
	file  *vault.Dotenv
	names []string
}

func (s *Server) showUpload(r sessionRequest) { showUploadForm(r, http.StatusOK, nil) }

func showUploadForm(r sessionRequest, status int, err error) {
	r.render(status, "upload", "Import a dotenv file", fieldState{ID: "file", FieldErr: err, HasFocus: true})
}

func (s *Server) handleUpload(r sessionRequest) {
	pending, err := readUpload(r)
	if err != nil {
		showUploadForm(r, http.StatusUnprocessableEntity, err)
		return
	}
	r.session.upload.Store(pending)
	http.Redirect(r.w, r.Request, r.session.basePath()+"import/"+pending.id, http.StatusSeeOther)
}

func readUpload(r sessionRequest) (*upload, error) {
	file, header, err := r.FormFile("file")
	if err != nil {
		return nil, errors.New("choose a file")
	}
	defer file.Close()
	if header.Size > vault.MaxDotenvBytes {
		return nil, errTooLarge
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	parsed, err := vault.ParseDotenv(header.Filename, text)
	if err != nil {
		return nil, err
	}
	switch names := parsed.SecretNames(); {
	case len(names) == 0:
		return nil, errors.New("this file has no NAME=value line whose value looks secret")
	case len(names) > maxImportRows:
		return nil, fmt.Errorf("the page takes at most %d secrets at once; for more, run: secretsctl vault import FILE", maxImportRows)
	default:
		return &upload{id: rand.Text(), file: parsed, names: names}, nil
	}
}

// withUpload passes handle the upload whose ID is in the URL.
func (s *Server) withUpload(handle func(sessionRequest, *upload)) func(sessionRequest) {
	return func(r sessionRequest) {
		if pending := r.session.upload.Load(); pending != nil && pending.id == r.PathValue("upload") {
			handle(r, pending)
			return
		}
		showUploadForm(r, http.StatusGone, errors.New("that upload has expired; choose the file again"))
	}
}

// maxImportRows keeps the form, with three fields per row, within the 10,000 fields that net/url parses.
const maxImportRows = 2000

// An importRow is the form row of one secret.
type importRow struct {
	fieldState
	Name        string
	Selected    bool
	Tier        vault.Tier
	Destination string // the hosts, or one command
}

func (row importRow) parseRules() vault.Rules {
	if row.Tier == vault.Basic {
		return vault.Rules{Tier: row.Tier, Commands: splitLines(row.Destination)}
	}
	return vault.Rules{Tier: row.Tier, Domains: splitHosts(row.Destination)}
}

type importForm struct {
	Rows []importRow
	Err  error // not specific to a row
}

func (f importForm) render(r sessionRequest, status int) {
	r.render(status, "import", "Choose what to import", f)
}

func (s *Server) showImport(r sessionRequest, pending *upload) {
	var form importForm
	for _, name := range pending.names {
		form.Rows = append(form.Rows, importRow{ID: "destination-" + name, Name: name, Selected: true})
	}
	form.render(r, http.StatusOK)
}

func (s *Server) handleImport(r sessionRequest, pending *upload) {
	form, selected := readImportForm(r, pending.names)
	var outcomes []vault.Outcome
	if len(selected) == 0 {
		form.Err = errors.New("choose at least one secret")
	} else if errsByName := s.broker.ValidateImport(pending.file, selected); len(errsByName) > 0 {
		form.setRowErrors(errsByName)
	} else if outcomes, form.Err = s.broker.Import(pending.file, selected); form.Err == nil {
		r.session.upload.CompareAndSwap(pending, nil)
		reportImport(r, outcomes)
		return
	}
	form.render(r, http.StatusUnprocessableEntity)
}

// readImportForm ignores the fields of unselected rows.
func readImportForm(r sessionRequest, names []string) (form importForm, selected map[string]vault.Rules) {
	selected = map[string]vault.Rules{}
	for _, name := range names {
		row := importRow{ID: "destination-" + name, Name: name, Selected: r.PostForm.Has("select-" + name)}
		if row.Selected {
			row.Tier, row.Destination = vault.Tier(r.PostFormValue("tier-"+name)), r.PostFormValue(row.ID)
			selected[name] = row.parseRules()
		}
		form.Rows = append(form.Rows, row)
	}
	return form, selected
}

func (f importForm) setRowErrors(errsByName map[string]vault.ValidationErrors) {
	hasFocus := false
	for i := range f.Rows {
		row := &f.Rows[i]
		errs := errsByName[row.Name]
		row.FieldErr = cmp.Or(errs[vault.DomainsField], errs[vault.CommandsField])
		row.HasFocus = row.FieldErr != nil && !hasFocus
		hasFocus = hasFocus || row.HasFocus
		if errs.ContainsSecret(vault.DomainsField) || errs.ContainsSecret(vault.CommandsField) {
			row.Destination = ""
		}
	}
}

func reportImport(r sessionRequest, outcomes []vault.Outcome) {
	var details []string
	for _, outcome := range outcomes {
		if outcome.SkipReason != "" {
			details = append(details, fmt.Sprintf("Skipped %s: %s.", outcome.Name, outcome.SkipReason))
		}
	}
	text := fmt.Sprintf("Imported %d of %d.", len(outcomes)-len(details), len(outcomes))
	r.redirectWithNotice(text, append(details, "The file still contains its values. To remove them, run: secretsctl vault import FILE")...)
}
