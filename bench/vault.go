package main

import (
	"fmt"
	"strings"

	"secrets-guard/internal/vault"
)

// vaultGroup times the empty program with and without `secretsctl run` around it.
func vaultGroup() group {
	const secret = "VAULT0_API_KEY"
	return group{
		name: "vault", subject: program{"With `run`", []string{"secretsctl", "run", "-s", secret, "--", "../../bin/empty"}}, baseline: empty,
		rows: []row{
			{label: "1 secret", prepare: storeSecrets(1, 1)},
			{label: "1,000 secrets, 100 of them basic", prepare: storeSecrets(1000, 100)},
			{label: "1,000 secrets, all basic", prepare: storeSecrets(1000, 1000)},
		},
	}
}

// storeSecrets returns a function that creates a vault with a key file. A basic secret is the largest
// kind, because it records PATH.
func storeSecrets(count, basic int) func(fixture) error {
	return func(s fixture) error {
		b := vault.New(s.env, s.project)
		if _, err := b.Init(vault.KeyFile); err != nil {
			return err
		}
		chosen := map[string]vault.Rules{}
		for i := range count {
			rules := vault.Rules{Domains: []string{"api.example.com"}}
			if i < basic {
				rules = vault.Rules{Commands: []string{s.lookPath("empty") + " *"}}
			}
			chosen[fmt.Sprintf("VAULT%d_API_KEY", i)] = rules
		}
		file, err := vault.ParseDotenv(".env", []byte(strings.Join(generateVariables("VAULT", count, count), "\n")))
		if err != nil {
			return err
		}
		_, err = b.Import(file, chosen)
		return err
	}
}
