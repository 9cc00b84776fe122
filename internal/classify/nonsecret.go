package classify

import (
	"strings"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// nonSecretRules match the values that follow a label instead of a secret and may look as random as one.
var nonSecretRules = []rule{
	{id: "number", matches: func(c candidate) bool { return IsNumber(c.text, c.set, c.strength) }},
	{id: "reference-prefix", matches: func(c candidate) bool { return HasReferencePrefix(c.text) }},
	{id: "technical-name", anyOf: charset.Digit, matches: func(c candidate) bool {
		return c.context <= ContextEntry && c.set&^charset.Word == 0 && isTechnicalName(c.text)
	}},
	{anyOf: ^charset.Alnum, group: []rule{
		{id: "reference", matches: func(c candidate) bool { return IsReference(c.text, c.set) }},
		{id: "version", matches: func(c candidate) bool { return isVersion(c.text) }},
		{id: "mask", anyOf: charset.OpeningBracket, matches: func(c candidate) bool { return mask.ContainsMask(c.text) }},
		{id: "validation-rules", anyOf: charset.Symbol | charset.Comma, matches: isValidationRules},
		{id: "rate-limit", anyOf: charset.Slash, matches: isRateLimit},
		{id: "file-path", anyOf: charset.Slash | charset.Backslash, matches: func(c candidate) bool { return isPath(c.text) }},
		{id: "code", anyOf: ^charset.Base64URL, matches: func(c candidate) bool { return c.context != ContextLiteral && isCode(c.text, c.context) }},
	}},
}

func isNonSecret(c candidate) bool { return evaluate(nonSecretRules, c).RuleID != "" }

// IsNumber reports whether value is a constant, a count or a blockchain address. Only a password may be all digits.
func IsNumber(value string, set charset.Set, strength rules.LabelStrength) bool {
	const maxConstantLength, addressLength = len("0x0123456789abcdef"), 40 // the private key of a wallet has 64 digits
	if hex, found := strings.CutPrefix(strings.TrimPrefix(value, "-"), "0x"); found {
		return (len(value) <= maxConstantLength || len(hex) == addressLength) && (charset.Hex | charset.Underscore).ContainsAll(hex)
	}
	return set&charset.Letter == 0 && (strength == rules.Weak || set&(charset.Dot|charset.Plus) != 0)
}

// isTechnicalName reports whether all digits of name belong to technical terms: oauth2Token, sha256_hash.
func isTechnicalName(name string) bool {
	var remainder string
	for {
		start := (charset.Letter | charset.Underscore).PrefixLength(name)
		if start == len(name) {
			remainder += name
			return remainder == "" || len(remainder) >= len("key") && !IsRandom(remainder) && !CouldBeRandom(remainder)
		}
		end, term := start+charset.Digit.PrefixLength(name[start:]), ""
		for word := range rules.NumberedTerms(name[start:end]).All() {
			if len(word) <= start && strings.EqualFold(name[start-len(word):start], word) {
				term = word
			}
		}
		if term == "" {
			return false
		}
		remainder, name = remainder+name[:start-len(term)], name[end:]
	}
}

// isValidationRules matches the constraints of a form field: required|min:8.
func isValidationRules(c candidate) bool {
	length := charset.Lower.PrefixLength(c.text)
	return hasAnyPrefix(c.text[length:], "|", ",") && rules.IsKeyword(c.text[:length])
}

// isRateLimit matches a count per period, with optional scopes: 5/min, 10/5m/ip,3/h/user.
func isRateLimit(c candidate) bool {
	countLength := charset.Digit.PrefixLength(c.text)
	rest, hasSlash := strings.CutPrefix(c.text[countLength:], "/")
	rest = rest[charset.Digit.PrefixLength(rest):]
	return countLength > 0 && hasSlash && (charset.Lower | charset.Digit | charset.Slash | charset.Comma).ContainsAll(rest) &&
		rules.TimeUnits.Contains(rest[:charset.Alnum.PrefixLength(rest)])
}

// startsWithInterpolation matches #{Base64.encode64( and ${btoa(, where a nested quote has ended the value.
func startsWithInterpolation(c candidate) bool {
	if !hasAnyPrefix(c.text, "#{", "${") {
		return false
	}
	length := (charset.Word | charset.Dot).PrefixLength(c.text[2:])
	name, rest := c.text[2:2+length], c.text[2+length:]
	return len(name) >= 3 && (rest == "(" || rest == "[") && !hasRandomPart(name)
}

// isCSSColor matches the value of a design token, and the declarations after it in minified CSS.
func isCSSColor(c candidate) bool {
	if c.text[0] != '#' || c.strength == rules.Password {
		return false
	}
	length := charset.Hex.PrefixLength(c.text[1:])
	rest := c.text[1+length:]
	return (length == 3 || length == 6 || length == 8) && (rest == "" || hasAnyPrefix(rest, ";", "}"))
}

// isLongFlag matches --name and --name=value.
func isLongFlag(c candidate) bool {
	name, _, _ := strings.Cut(c.text, "=")
	return strings.HasPrefix(name, "--") && (charset.Lower | charset.Dash | charset.Underscore).ContainsAll(name)
}

// isPath distinguishes a file path from base64 that contains a slash.
func isPath(value string) bool {
	if hasAnyPrefix(value, "./", "../", "~/", `.\`, `\\`) || len(value) > 3 && hasAnyPrefix(value[1:], `:\`, ":/") {
		return true
	}
	if !strings.Contains(value, "/") || strings.ContainsAny(value, "+=!#;,)>^|?") {
		return false
	}
	top, _, isNested := strings.Cut(strings.TrimPrefix(value, "/"), "/")
	isWord := len(top) >= 3 && (charset.Lower | charset.Dash | charset.Dot | charset.Underscore).ContainsAll(top[1:]) && !IsRandom(top)
	isLowerCaseWord := isWord && charset.Lower.Contains(top[0])
	if value[0] != '/' {
		return isLowerCaseWord && len(top) >= 6
	}
	hasTopDirectory := isLowerCaseWord && isNested || isWord && len(top) > 4
	return hasTopDirectory || !IsRandom(value)
}

// isVersion reports whether value is a version, a version range or a date.
func isVersion(value string) bool {
	if version, _, found := strings.Cut(value, "("); found && strings.Count(version, ".") >= 2 && strings.HasSuffix(value, ")") {
		value = version // pnpm appends the versions of peer dependencies
	}
	if name, version, found := strings.Cut(value, "@"); found && strings.Count(version, ".") >= 2 && charset.Of(name)&charset.Upper == 0 {
		value = version // package@version
	}
	value = strings.TrimLeft(value, "^~<>=v ")
	if len(value) > 2 && value[1] == ':' {
		value = value[2:] // after a Debian epoch
	}
	majorLength := charset.Digit.PrefixLength(value)
	if majorLength == 0 || majorLength > 4 || majorLength+1 >= len(value) {
		return false
	}
	separator, minor := value[majorLength], value[majorLength+1:]
	minorLength := charset.Digit.PrefixLength(minor)
	isYear := majorLength == 4 && separator == '-' && (minorLength <= 2 || minorLength == len(minor)) // before a month or another year
	isMinorNumber := minorLength > 0 && minorLength <= 4 && charset.Alnum.PrefixLength(minor) == minorLength
	return (separator == '.' || isYear) && (isMinorNumber || minor == "x")
}

// isFingerprint matches the IDs that OpenPGP and X.509 tools print for a public key.
func isFingerprint(c candidate) bool {
	isKeyID := c.set&^(charset.Hex&^charset.Lower) == 0 && (len(c.text) == 16 || len(c.text) == 40)
	return isKeyID || c.set&^(charset.Hex|charset.Colon) == 0 && c.text[2] == ':'
}

// isHashedName matches a name with a hash, such as the cache key Linux-node-0a1b…
func isHashedName(c candidate) bool {
	if first := (charset.Lower | charset.Digit).PrefixLength(c.text); first > 0 && strings.HasPrefix(c.text[first:], "-") {
		if second := charset.Lower.PrefixLength(c.text[first+1:]); second >= 4 && strings.HasPrefix(c.text[first+1+second:], "-") {
			return true
		}
	}
	wordEnd, hashStart := charset.Letter.PrefixLength(c.text), len(c.text)-charset.Hex.SuffixLength(c.text)
	startsWithWord := wordEnd >= 2 && wordEnd < hashStart && !charset.Hex.ContainsAll(c.text[:wordEnd])
	return startsWithWord && len(c.text)-hashStart >= 12 && strings.IndexByte("-/.", c.text[hashStart-1]) >= 0
}

// IsObjectName reports whether value is the name of a generated Kubernetes object: api-tls-7f9c6d.
func IsObjectName(value string) bool {
	length := charset.Lower.PrefixLength(value)
	startsWithWord := length >= 2 && strings.HasPrefix(value[length:], "-")
	return startsWithWord && (charset.Lower | charset.Digit | charset.Dash).ContainsAll(value) && !IsUUID(value)
}

// IsUUID reports whether value has the length, the first two dashes and the alphabet of a UUID.
func IsUUID(value string) bool {
	return len(value) == 36 && value[8] == '-' && value[13] == '-' && (charset.Hex | charset.Dash).ContainsAll(value)
}

// isJavaObject matches the output of Object.toString: android.os.BinderProxy@296014e.
func isJavaObject(c candidate) bool {
	class, hash, found := strings.Cut(c.text, "@")
	return found && strings.Count(class, ".") >= 2 && len(hash) <= 8 && charset.Hex.ContainsAll(hash)
}

// isEncodingName matches base64-encoded and sha256-hashed.
func isEncodingName(c candidate) bool {
	first, rest, _ := strings.Cut(c.text, "-")
	return rules.IsSizedType(strings.TrimRight(first, "0123456789")) && charset.Lower.ContainsAll(rest)
}

// isField reports whether word is itself a name and a value: user=ann.
func isField(word string) bool {
	length := (charset.Letter | charset.Underscore | charset.Dash | charset.Dot).PrefixLength(word)
	return length > 0 && length < len(word)-2 && word[length] == '='
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if text != "" && text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
