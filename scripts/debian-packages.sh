#!/bin/sh
# Installs those of the named Debian packages that are missing.
set -eu
if ! dpkg -s "$@" >/dev/null 2>&1; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
fi
