#!/bin/sh
# Runs secretsctl in the caller's working directory: in a release archive the one
# that came with it, and in a checkout one built in a temporary directory.
set -eu
root=$(dirname -- "$0")/..

fail() {
	echo "secretsctl: $1" >&2
	exit 1
}

sha256() {
	if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

if [ ! -e "$root/go.mod" ]; then
	for name in secrets-guard secrets-redact safe-env secretsctl; do
		(CDPATH='' cd -- "$root/bin" && sha256 -c "$name.sha256" >/dev/null) ||
			fail "bin/$name does not match its checksum, so nothing was changed; get the archive again"
	done
	exec "$root/bin/secretsctl" "$@"
fi

command -v go >/dev/null || fail "building needs Go; install it from https://go.dev/dl and run this again"

built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
trap 'exit 130' HUP INT TERM

# Without version control stamps the same source gives the same bytes, so a
# second run has nothing to replace.
CGO_ENABLED=0 GOOS='' GOARCH='' GOWORK=off go build -C "$root" \
	-trimpath -buildvcs=false -ldflags '-s -w' -o "$built/" ./cmd/...
"$built/secretsctl" "$@"
