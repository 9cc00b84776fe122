package cli

import (
	"cmp"
	"errors"
	"time"

	"secrets-guard/internal/approval"
	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/process"
)

const (
	defaultApprovalDuration = 15 * time.Minute
	maxApprovalDuration     = 24 * time.Hour
)

func (c allowCmd) Validate() error {
	switch {
	case c.For == nil:
		return nil
	case !c.Last:
		return errors.New("--for needs --last")
	case *c.For <= 0 || *c.For > maxApprovalDuration:
		return errors.New("--for must be positive and at most 24h; for a permanent exception use --path or --command")
	}
	return nil
}

// approveLastDenial shows the last denied call and, after confirmation, permits it for c.For.
func (c allowCmd) approveLastDenial(p process.Process) error {
	denial, err := approval.FindLastDenial(p.Env)
	if err != nil {
		return err
	}
	duration := defaultApprovalDuration
	if c.For != nil {
		duration = *c.For
	}
	redactor, _ := inventory.NewRedactor(p.Env, config.Load(p.Env, denial.Dir), denial.Dir)
	printLine(p, "Denied at %s by the rule %s, in %s:", denial.Time.Format(time.DateTime), denial.Rule, denial.Dir)
	printLine(p, "  %s", redactor.MaskString(denial.Summary))
	if confirmed, err := confirm(p, "Allow this? "); !confirmed {
		return cmp.Or(err, errCancelled)
	}
	if err := denial.Approve(duration); err != nil {
		return err
	}
	printLine(p, "The agent may repeat this call until %s. Its output is still masked.", time.Now().Add(duration).Format(time.DateTime))
	return nil
}
