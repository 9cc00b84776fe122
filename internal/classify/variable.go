package classify

import (
	"strings"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// MinURLTokenLength is the length in bytes of the shortest value that [IsURLToken] accepts.
const MinURLTokenLength = 20

func classifyVariable(name, value string) Result {
	return evaluate(variableRules, candidate{text: value, name: name, set: charset.Of(value), strength: rules.ClassifyLabel(name)})
}

var variableRules = []rule{
	{id: "numeric-id", matches: func(c candidate) bool {
		return c.strength < rules.Password && charset.Digit.ContainsAll(c.text) && rules.IsIdentifierName(c.name)
	}},
	{id: "strong-name", secret: true, matches: func(c candidate) bool { return c.strength >= rules.Strong && !isSwitchOrPath(c) }},
	{id: "labelled-value", secret: true, matches: func(c candidate) bool { return classifyLabelled(c.text, c.strength, ContextSetting).Secret }},
	{id: "qualified-password", secret: true, matches: func(c candidate) bool { return c.strength == rules.Weak && IsQualifiedPassword(c.name, c.text) }},
	{id: "uuid-or-webhook", secret: true, matches: func(c candidate) bool { return (IsUUID(c.text) || isWebhookURL(c.text)) && rules.IsSecretName(c.name) }},
	{id: "unlabelled-token", secret: true, matches: func(c candidate) bool { return isUnlabelledToken(c.text) && !rules.IsIdentifierName(c.name) }},
	{id: "ordinary-variable"},
}

// secretFileRules exclude the ports, switches and ordinary words that a file contains beside its secrets.
var secretFileRules = []rule{
	{id: "short-setting", matches: func(c candidate) bool { return len(c.text) < 6 }},
	{id: "word-or-number-setting", matches: func(c candidate) bool { return isWordOrNumber(c.text) && !classifyVariable(c.name, c.text).Secret }},
	{id: "secret-file-entry", secret: true},
}

// inventoryRules exclude random values that are frequent in ordinary output.
var inventoryRules = []rule{
	{id: "short-variable", matches: func(c candidate) bool { return len(c.text) < MinDistinctiveLength }},
	{id: "commit-or-address", matches: func(c candidate) bool { return isCommitOrAddress(c.text) && rules.ClassifyLabel(c.name) == rules.None }},
	{id: "cloud-resource-id", matches: func(c candidate) bool { return isCloudResourceID(c.text) && rules.ClassifyLabel(c.name) == rules.None }},
	{id: "inventory-candidate", secret: true},
}

// isSwitchOrPath matches a value that only enables a feature, locates the secret or is already masked.
func isSwitchOrPath(c candidate) bool {
	if charset.Digit.ContainsAll(c.text) {
		return len(c.text) <= 1 || c.strength < rules.Password && len(c.text) < 6
	}
	return rules.IsBooleanWord(strings.ToLower(c.text)) || isPath(c.text) || mask.LeadingLength(c.text) == len(c.text)
}

func isWordOrNumber(value string) bool {
	return len(value) <= len("development") && (charset.Lower.ContainsAll(value) || (charset.Digit | charset.Dot).ContainsAll(value))
}

func isCommitOrAddress(value string) bool {
	hex := strings.TrimPrefix(value, "0x")
	return len(hex) == 40 && charset.Hex.ContainsAll(hex)
}

// isCloudResourceID matches the ID of an AWS resource, such as subnet-0123456789abcdef0.
func isCloudResourceID(value string) bool {
	kind, hex, _ := strings.CutLast(value, "-")
	return len(hex) == 17 && charset.Hex.ContainsAll(hex) && (charset.Lower | charset.Dash).ContainsAll(kind)
}

func isWebhookURL(url string) bool {
	return strings.Contains(url, "://") && IsURLToken(url[strings.LastIndexByte(url, '/')+1:])
}

// IsURLToken reports whether part, the user or a path segment of a URL, is a random token.
func IsURLToken(part string) bool {
	return len(part) >= MinURLTokenLength && charset.Token.ContainsAll(part) && IsRandom(part)
}

func isUnlabelledToken(value string) bool {
	hasTokenSyntax := len(value) >= 20 && charset.Token.ContainsAll(value)
	return hasTokenSyntax && !isPath(value) && !IsUUID(value) && IsRandomToken(value)
}

// IsUnexplainedToken reports whether text is a secret by itself that label does not explain, as "commit"
// explains a hash.
func IsUnexplainedToken(label, text string) bool {
	return isUnlabelledToken(text) && classifyVariable(label, text).Secret
}

// IsUnlabelledSecret reports whether value is random and is not a path, a public key or a name with a hash.
func IsUnlabelledSecret(value string) bool {
	return isUnlabelledToken(value) && classifyLabelled(value, rules.Weak, ContextLiteral).Secret
}

// IsQualifiedPassword distinguishes PASSWORD_ADMIN=Winter2026! from PASSWORD_STRENGTH=medium by value.
func IsQualifiedPassword(name, value string) bool {
	if !rules.HasPasswordWord(name) || !IsPasswordLike(value) {
		return false
	}
	isCode := value[0] == '$' || strings.ContainsAny(value, ".(:")
	return !isCode && !charset.Hex.ContainsAll(value) && !IsSecretName(value)
}

// IsPasswordLike reports whether word is a password, at a position where other arguments are also valid.
func IsPasswordLike(word string) bool {
	set := charset.Of(word)
	if text, isASCII := UnescapeNonASCII(word); !isASCII {
		return set&charset.Slash == 0 && set&charset.Digit != 0 && HasPasswordPattern(text)
	}
	return set&charset.Slash == 0 && (hasMixedCaseAndDigit(set) || IsRandomToken(word))
}
