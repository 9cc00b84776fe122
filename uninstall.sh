#!/bin/sh
# Runs `secretsctl uninstall`, from a checkout or a release archive. See ./uninstall.sh --help.
set -eu
exec "$(dirname -- "$0")/scripts/secretsctl.sh" uninstall "$@"
