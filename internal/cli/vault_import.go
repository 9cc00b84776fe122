package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/terminal"
	"secrets-guard/internal/vault"
)

type vaultImportCmd struct {
	File string   `arg:"" help:"A dotenv file."`
	Only []string `placeholder:"NAME" help:"Import these secrets alone."`
	ruleFlags
	Remove bool `help:"Remove them from the file without asking, once they have been read back."`
}

func (c vaultImportCmd) Run(p process.Process) error {
	broker := vault.New(p.Env, p.Dir)
	if err := broker.ValidateRules(c.applyTo(vault.Rules{})); err != nil {
		return err
	}
	text, err := filesystem.ReadLimited(resolvePath(p, c.File), vault.MaxDotenvBytes)
	if err != nil {
		return err
	}
	file, err := vault.ParseDotenv(c.File, text)
	if err != nil {
		return err
	}
	names, err := c.selectNames(file.SecretNames())
	if err != nil {
		return err
	}
	rulesByName := map[string]vault.Rules{}
	for _, name := range names {
		if !file.IsImportable(name) {
			rulesByName[name] = vault.Rules{} // Import reports the reason
		} else if rulesByName[name], err = c.resolveRules(p, broker, name); err != nil {
			return err
		}
	}
	var outcomes []vault.Outcome
	err = withVault(p, broker, func() (err error) {
		outcomes, err = broker.Import(file, rulesByName)
		return err
	})
	if err != nil {
		return err
	}
	printOutcomes(p, outcomes, "Imported", "Skipped")
	return c.offerRemoval(p, broker, file, text, names)
}

func (c vaultImportCmd) selectNames(found []string) ([]string, error) {
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("no NAME=value line in %s looks secret; to store one anyway, run: secretsctl vault add NAME", c.File)
	case len(c.Only) == 0:
		return found, nil
	case slices.ContainsFunc(c.Only, func(name string) bool { return !slices.Contains(found, name) }):
		return nil, fmt.Errorf("--only takes the names of the secrets in %s: %s", c.File, strings.Join(found, ", "))
	}
	return slices.DeleteFunc(found, func(name string) bool { return !slices.Contains(c.Only, name) }), nil
}

// resolveRules returns the rules for the secret name from the flags, the vault or else a prompt.
func (c vaultImportCmd) resolveRules(p process.Process, broker *vault.Broker, name string) (vault.Rules, error) {
	if rules := c.applyTo(vault.Rules{}); rules.HasDestination() || !isInteractive(p) {
		return rules, nil
	}
	if stored, err := broker.GetEntry(name); err == nil && stored.HasDestination() {
		return stored.Rules, nil
	}
	parseAnswer := func(answer string) vault.Rules {
		flags := c.ruleFlags
		if answer = strings.TrimSpace(answer); strings.Contains(answer, " ") && !strings.Contains(answer, ",") {
			flags.Command = []string{answer}
		} else {
			flags.Domain = strings.Fields(strings.ReplaceAll(answer, ",", " "))
		}
		return flags.applyTo(vault.Rules{})
	}
	var answer string
	err := runPrompt(p, huh.NewInput().Title("Where may "+terminal.Escape(name)+" go?").Value(&answer).
		Description("Hosts with commas between them, or a command such as: gh *   Enter alone decides later.").
		Validate(func(answer string) error { return broker.ValidateRules(parseAnswer(answer)) }))
	return parseAnswer(answer), err
}

func (c vaultImportCmd) offerRemoval(p process.Process, broker *vault.Broker, file *vault.Dotenv, text []byte, names []string) error {
	stripped, outcomes, err := broker.StripDotenv(file, names)
	if err != nil {
		return err
	}
	retained := slices.DeleteFunc(slices.Clone(outcomes), func(o vault.Outcome) bool { return o.SkipReason == "" })
	removable := slices.DeleteFunc(outcomes, func(o vault.Outcome) bool { return o.SkipReason != "" })
	printOutcomes(p, retained, "", "The file keeps")
	if len(removable) == 0 {
		return nil
	}
	remove := c.Remove
	if !remove && isInteractive(p) {
		printLine(p, "Each value was read back from the vault. It never shows one, so keep a copy with: secretsctl vault backup FILE")
		if remove, err = confirm(p, "Remove them from "+terminal.Escape(c.File)+"?"); err != nil && !errors.Is(err, errCancelled) {
			return err
		}
	}
	if !remove {
		printLine(p, "%s is unchanged. To take the secrets out of it, run this again with --remove.", c.File)
		return nil
	}
	if err := replaceIfUnchanged(resolvePath(p, c.File), text, stripped); err != nil {
		return err
	}
	printOutcomes(p, removable, "Removed from the file:", "")
	return nil
}

func replaceIfUnchanged(path string, old, text []byte) error {
	if current, err := filesystem.ReadLimited(path, vault.MaxDotenvBytes); err != nil || !bytes.Equal(current, old) {
		return fmt.Errorf("%s changed in the meantime, and was left as it is; import it again", path)
	}
	return filesystem.WriteAtomic(path, text, 0o600)
}
