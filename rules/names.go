package rules

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// A LabelStrength is how strongly a name implies that its value is a secret.
// The stronger the label, the less evidence the value must provide.
type LabelStrength uint8

const (
	// None is the strength of most names, such as max_tokens and password_file.
	None LabelStrength = iota
	// Weak names (key, auth) apply only to a long random value.
	Weak
	// Strong names (token, api_key) apply to any value that does not consist of words.
	Strong
	// Password is a strong name whose value may be human-chosen.
	Password
)

// IsSecretName reports whether the variable name contains a secret, if its
// value is unknown. A weak word alone (key) is not enough; STRIPE_KEY is.
func IsSecretName(name string) bool {
	strength := ClassifyLabel(name)
	if strength != Weak {
		return strength > Weak
	}
	word, before := cutLastWord(name)
	return charset.Of(before)&charset.Letter != 0 && !strings.EqualFold(word, "tokens") // those are counted
}

// ClassifyLabel returns the strength of name in any naming convention: DB_PASSWORD, client-secret,
// apiKey, PGPASSWORD. The last significant word decides; the word before it may strengthen or cancel it.
func ClassifyLabel(name string) LabelStrength {
	if isPublicName(name) || strings.HasSuffix(name, "AndMnemonic") { // a caption and its access key
		return None
	}
	if hasPasswordSuffix(name) {
		return Password
	}
	if isSecretID := strings.HasSuffix(name, "secret_id") || strings.HasSuffix(name, "VAULT_SECRET_ID") || name == "SecretID"; isSecretID || strings.HasSuffix(name, "sonar.login") {
		return Strong // the passwords of Vault, Consul and SonarQube
	}
	if strings.HasSuffix(name, "oauth_verifier") || strings.HasSuffix(name, "oauth_signature") || strings.HasSuffix(name, "code_verifier") {
		return Strong
	}
	limit := Password
	for rest := name; rest != ""; {
		var word string
		word, rest = cutLastWord(rest)
		role := getRole(word)
		switch role {
		case roleString:
			if getLastRole(rest) == roleService {
				return Weak
			}
			continue
		case roleNeutral:
			continue
		case roleNonSecret:
			return None
		case roleUnknown, roleKeyQualifier, roleService, roleLookup:
			limit = Weak // as in TOKEN_GITHUB, but also TOKEN_BUCKET
			continue
		}
		strength := getStrength(role, getLastRole(rest))
		if strength == Weak && strings.Contains(rest, "Public") {
			return None // SUPublicEDKey
		}
		if limit == Weak && (strength == Weak || role == rolePass) || startsWithVerb(rest) {
			return None
		}
		return min(strength, limit)
	}
	return None
}

// IsLoginURLName reports whether name denotes the URL of a service that requires a login: DATABASE_URL.
func IsLoginURLName(name string) bool {
	word, before := cutLastWord(name)
	return getRole(word) == roleURL && getLastRole(before) == roleService
}

// HasPasswordWord reports whether any word of a name means password.
func HasPasswordWord(name string) bool {
	for name != "" {
		var word string
		if word, name = cutLastWord(name); getRole(word) == rolePassword {
			return true
		}
	}
	return false
}

// getLastRole returns the role of the last word of prefix.
func getLastRole(prefix string) role {
	word, rest := cutLastWord(prefix)
	role := getRole(word)
	if role == roleKey && getLastRole(rest[max(0, len(rest)-len("public_")):]) == rolePublic {
		return rolePublic // PublicKeyToken
	}
	return role
}

// getStrength returns the strength of the deciding word of a name, given the role of the previous word.
func getStrength(word, previous role) LabelStrength {
	switch {
	case word == roleURL && (previous == roleService || previous == roleWeak):
		return Weak
	case word == roleURL, word == roleMetadata, previous == rolePublic:
		return None
	case word == rolePassword:
		return Password
	case word == roleSecret:
		return Strong
	case previous == roleNonSecret, previous == roleLookup && word == roleKey:
		return None
	case word == rolePass:
		return Password
	case word == roleStrong, word == roleKey && (previous == roleKeyQualifier || previous >= roleWeak):
		return Strong
	case word == roleKey, word == roleWeak:
		return Weak
	}
	return None
}

// startsWithVerb reports whether a name that begins with start is a switch or an
// action, such as USE_TOKEN or hasPassword.
func startsWithVerb(start string) bool {
	var first string
	for start != "" {
		word, rest := cutLastWord(start)
		if word != "" {
			first = word
		}
		if strings.Contains(start[len(rest):], ".") {
			break
		}
		start = rest
	}
	var buffer [maxWordLength]byte
	return isVerb(string(toLowerSuffix(&buffer, first)))
}

// cutLastWord splits off the last word of a name, with the digits and
// separators that follow it.
func cutLastWord(name string) (word, rest string) {
	end := len(name)
	for end > 0 && !charset.Letter.Contains(name[end-1]) && name[end-1] < 0x80 {
		end--
	}
	start := end
	for start > 0 && (charset.Lower.Contains(name[start-1]) || name[start-1] >= 0x80) {
		start--
	}
	if start == end {
		start -= charset.Upper.SuffixLength(name[:end])
	} else if start > 0 && charset.Upper.Contains(name[start-1]) && charset.Lower.Contains(name[start]) {
		start--
	}
	return name[start:end], name[:start]
}

const maxWordLength = 32

// toLowerSuffix returns the last maxWordLength bytes of word in lower case, without allocating.
func toLowerSuffix(buffer *[maxWordLength]byte, word string) []byte {
	folded := buffer[:copy(buffer[:], word[max(0, len(word)-maxWordLength):])]
	for i, c := range folded {
		if charset.Upper.Contains(c) {
			folded[i] = c | 0x20
		}
	}
	return folded
}

// getRole also recognizes concatenated words, such as PGPASSWORD.
func getRole(word string) role {
	var buffer [maxWordLength]byte
	folded := toLowerSuffix(&buffer, word)
	if role := lookupRole(string(folded)); role != roleUnknown {
		return role
	}
	for _, suffix := range compoundSuffixes {
		cut := len(folded) - len(suffix)
		if cut <= 0 || folded[cut] != suffix[0] || string(folded[cut:]) != suffix {
			continue
		}
		role, head := lookupRole(suffix), lookupRole(string(folded[:cut]))
		switch strength := getStrength(role, head); {
		case role == roleKey && strength == Strong:
			return roleStrong
		case strength == None, role == roleKey:
			return roleUnknown
		case role == rolePass && head != roleService && head != roleKeyQualifier:
			return roleUnknown // bypass, compass
		}
		return role
	}
	return roleUnknown
}

// IsIdentifierName reports whether name indicates that its value, however
// random, is an id, a checksum or something else that is public.
func IsIdentifierName(name string) bool {
	for last := true; name != ""; last = false {
		var word string
		var buffer [maxWordLength]byte
		word, name = cutLastWord(name)
		role := getRole(word)
		if role == rolePublic || last && role == roleMetadata || isIdentifying(string(toLowerSuffix(&buffer, word))) {
			return true
		}
	}
	return false
}
