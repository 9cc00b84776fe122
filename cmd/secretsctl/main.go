// Secretsctl installs, configures and inspects secrets-guard.
package main

import (
	"os"

	"secrets-guard/internal/cli"
	"secrets-guard/internal/process"
)

func main() { os.Exit(cli.Run(process.Current())) }
