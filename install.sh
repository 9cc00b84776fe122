#!/bin/sh
# Runs `secretsctl install`, from a checkout or a release archive. See ./install.sh --help.
set -eu
exec "$(dirname -- "$0")/scripts/secretsctl.sh" install "$@"
