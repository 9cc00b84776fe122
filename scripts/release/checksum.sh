#!/bin/sh
# Usage: checksum.sh COMMAND DIRECTORY
# Writes the checksum that an archive's install script verifies a command with.
set -eu
name=$(basename -- "$1")
mkdir -p -- "$2"
(cd -- "$(dirname -- "$1")" && shasum -a 256 "$name") >"$2/$name.sha256"
