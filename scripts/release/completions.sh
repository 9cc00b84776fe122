#!/bin/sh
# Writes each shell's completion script, under the name that the shell looks for.
set -eu
output_directory=bin/completions
mkdir -p "$output_directory"
# With the release's flags, so that the release compiles nothing twice.
CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/secretsctl
bin/secretsctl completion bash >"$output_directory/secretsctl.bash"
bin/secretsctl completion zsh >"$output_directory/_secretsctl"
bin/secretsctl completion fish >"$output_directory/secretsctl.fish"
bin/secretsctl completion powershell >"$output_directory/secretsctl.ps1"
