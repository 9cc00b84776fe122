package vault

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/vault/internal/store"
)

// maxResponseBytes limits a response body, after decompression.
const maxResponseBytes = 16 << 20

// formatResponse returns response as masked text. It ignores the server's reason phrase, which is arbitrary.
func formatResponse(ctx context.Context, response *http.Response, secrets []store.Secret, redactor *redact.Redactor) string {
	var head bytes.Buffer
	fmt.Fprintf(&head, "HTTP %d %s\n", response.StatusCode, http.StatusText(response.StatusCode))
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		for _, value := range response.Header[name] {
			masked, _ := redactor.MaskField(name, []byte(value))
			fmt.Fprintf(&head, "%s: %s\n", maskHeaderName(name, secrets), masked)
		}
	}
	if response.Header.Get("Location") != "" && response.StatusCode/100 == 3 {
		head.WriteString("[The redirect was not followed.]\n")
	}
	masked, _ := redactor.Mask(head.Bytes())
	return formatExcerpt(masked) + "\n" + formatBody(ctx, response, redactor)
}

// maskHeaderName compares case-insensitively, because net/http canonicalizes header names.
func maskHeaderName(name string, secrets []store.Secret) string {
	for _, secret := range secrets {
		if strings.Contains(strings.ToLower(name), strings.ToLower(secret.Value)) {
			return "<SECRET:" + secret.Name + ">"
		}
	}
	return name
}

// formatBody returns the masked body, or a notice if the redactor cannot scan it.
func formatBody(ctx context.Context, response *http.Response, redactor *redact.Redactor) string {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	text := filesystem.DecodeText(body)
	encoding := strings.Join(response.Header.Values("Content-Encoding"), "") // net/http has decoded gzip
	switch {
	case err != nil: // the body may be truncated within a secret
		return "[The body is withheld: " + describeTransportError(ctx, err) + ".]"
	case len(body) > maxResponseBytes:
		return fmt.Sprintf("[The body is withheld: it is larger than %d MiB. Ask the server for less.]", maxResponseBytes>>20)
	case len(body) > 0 && encoding != "" && !strings.EqualFold(encoding, "identity"):
		return "[The body is withheld: it is compressed in a way that cannot be checked for secrets.]"
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return fmt.Sprintf("[The body is withheld: its %d bytes are not Unicode text, and cannot be checked for secrets.]", len(body))
	}
	masked, _ := redactor.Mask(text)
	return formatExcerpt(masked)
}

// describeTransportError does not return the messages of net/http, which quote the server's response.
func describeTransportError(ctx context.Context, err error) string {
	if ctx.Err() != nil {
		return "the request timed out"
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host's name was not found"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the server's certificate is not trusted for this host"
	}
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		return opErr.Err.Error()
	}
	return "the response was truncated, or was not valid HTTP"
}
