package automatic

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"strings"
)

// addPrivateKey reports whether text is a PEM document, plain or in base64, and adds the private part of
// its keys. The rest of a key also occurs in its public key and its certificates.
func (e *extractor) addPrivateKey(name, text string) (isPEM bool) {
	const header, encodedHeader = "-----BEGIN ", "LS0tLS1CRUdJTi"
	if strings.HasPrefix(text, encodedHeader) {
		return true // the redactor detects it, and its inner lines are not what a program prints
	}
	if !strings.HasPrefix(text, header) && !strings.Contains(text, "\n"+header) {
		return false
	}
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if !strings.HasSuffix(block.Type, "PRIVATE KEY") {
			continue
		}
		start, end := findPrivateRange(block.Bytes)
		offset, lineWidth := (start*4+2)/3, getLineWidth(block.Type)
		part := base64.StdEncoding.EncodeToString(block.Bytes)[offset : end*4/3]
		// One secret for each line keeps it a verbatim part of the file.
		for width := lineWidth - offset%lineWidth; part != ""; width = lineWidth {
			line := part[:min(len(part), width)]
			if part = part[len(line):]; len(line) >= minKeyLineLength {
				e.addSecret(name, line, true)
			}
		}
	}
	return true
}

const minKeyLineLength = 12

func getLineWidth(blockType string) int {
	if strings.HasPrefix(blockType, "OPENSSH") {
		return 70
	}
	return 64
}

// findPrivateRange returns a range of the binary key that has private numbers, and no header or public number.
func findPrivateRange(key []byte) (start, end int) {
	const scalarBytes, minRSABytes, maxCommentBytes = 32, 600, 96
	if len(key) >= minRSABytes {
		if bytes.HasPrefix(key, []byte("openssh-key-v1")) { // has the modulus twice
			return len(key) / 2, len(key) - maxCommentBytes
		}
		return len(key) * 3 / 10, len(key)
	}
	// The encodings that precede the scalar: OpenSSH Ed25519, PKCS #8 Ed25519, and SEC 1 for P-256, P-384 and P-521.
	for _, prefix := range [...]string{"\x00\x00\x00\x40", "\x04\x22\x04\x20", "\x02\x01\x01\x04\x20", "\x02\x01\x01\x04\x30", "\x02\x01\x01\x04\x42"} {
		if i := bytes.Index(key, []byte(prefix)); i >= 0 && i+len(prefix)+scalarBytes <= len(key) {
			return i + len(prefix), i + len(prefix) + scalarBytes
		}
	}
	return 0, 0
}
