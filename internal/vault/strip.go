package vault

// StripDotenv returns the content of file without those of names whose values it has read back from the
// vault. Every other byte is preserved, in the file's encoding.
func (b *Broker) StripDotenv(file *Dotenv, names []string) (stripped []byte, outcomes []Outcome, err error) {
	secrets, err := b.store.Read()
	if err != nil {
		return nil, nil, err
	}
	var storedNames []string
	for _, name := range names {
		variable, outcome := file.byName[name], Outcome{Name: name}
		switch stored, exists := secrets[name]; {
		case variable.Err != nil:
			outcome.SkipReason = "it was not imported"
		case !exists || stored.Value != variable.Value:
			outcome.SkipReason = "the vault does not have this value"
		case !newEntry(stored).HasDestination():
			outcome.SkipReason = "it has no rule yet, and giving it one needs the value; import it again with --domain or --command"
		default:
			storedNames = append(storedNames, name)
		}
		outcomes = append(outcomes, outcome)
	}
	stripped, retained := file.document.Remove(storedNames)
	for i, outcome := range outcomes {
		if reason := retained[outcome.Name]; reason != nil {
			outcomes[i].SkipReason = reason.Error()
		}
	}
	return stripped, outcomes, nil
}
