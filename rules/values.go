package rules

import "secrets-guard/internal/text/wordset"

// The words below are in lower case. Each list is a switch so that it costs
// nothing at start-up.

// IsBooleanWord reports whether a value turns something on or off.
func IsBooleanWord(word string) bool {
	switch word {
	case "true", "false", "yes", "no", "on", "off", "none", "null", "nil", "enabled", "disabled", "auto":
		return true
	}
	return false
}

// IsKeyword reports whether a whole value is a type, a state or a standard
// placeholder, which may follow a label without being a secret.
func IsKeyword(word string) bool {
	switch word {
	case "undefined", "nullptr", "empty", "unset", "set", "default", "required", "optional", "inherit", "always", "never",
		"string", "str", "text", "bytes", "byte", "bool", "boolean", "int", "integer", "number", "object", "any", "unknown",
		"void", "char", "varchar", "array", "function", "async", "await", "new", "self", "this", "value", "input", "args",
		"read", "write", "include", "omit", "same-origin", "prompt", "ask", "stdin", "file", "env", "keyring", "keychain",
		"hidden", "masked", "filtered", "sensitive", "encrypted", "hashed", "present", "missing", "invalid", "incorrect",
		"expired", "failed", "error", "denied", "accepted", "changed", "unchanged", "updated", "success", "valid", "ok",
		"locked", "provided", "configured", "found", "skipped", "passed", "done", "reset", "login", "user", "username",
		"pass", "pwd", "pw", "test", "foo", "bar", "baz", "xxx", "n/a", "tbd", "md5", "sha256", "sha512", "bcrypt",
		"scram-sha-256", "plain", "basic", "bearer", "digest", "files", "compat", "requisite", "sufficient", "nullable", "sometimes":
		return true
	}
	return IsBooleanWord(word)
}

// StructuredExtensions end the names of files in which one line can indicate that another is secret.
const StructuredExtensions wordset.Set = "yaml yml json toml ini conf cfg xml tf tfvars"

// NumberedTerms returns the words that make a technical term when number follows them: sha256, oauth2.
func NumberedTerms(number string) wordset.Set {
	switch number {
	case "0":
		return "auth"
	case "1", "2":
		return "oauth sha pkcs pbkdf argon saml http"
	case "4", "6":
		return "ipv"
	case "5":
		return "md"
	case "8", "12", "16":
		return "utf pkcs uint"
	case "32", "58", "64":
		return "base win int"
	case "128", "256", "384", "512":
		return "sha aes hmac"
	case "509", "25519":
		return "x ed"
	}
	return ""
}

// IsSizedType reports whether a word is a type or an encoding without its number: uint16, utf-8.
func IsSizedType(word string) bool {
	switch word {
	case "int", "uint", "float", "u", "i", "utf", "latin", "base", "sha", "aes", "oauth", "v", "rs", "hs", "es", "pbkdf",
		"ed", "id_ed", "x", "rsa":
		return true
	}
	return false
}

// IsPlaceholderWord reports whether a word marks a value as a placeholder.
func IsPlaceholderWord(word string) bool {
	switch word {
	case "your", "yours", "example", "placeholder", "changeme", "changeit", "change", "replace", "replaceme", "insert",
		"paste", "enter", "here", "todo", "fixme", "dummy", "fake", "sample", "redacted", "removed", "xxx", "xxxx":
		return true
	}
	return false
}

// IsProseWord reports whether a word marks a value as a sentence.
func IsProseWord(word string) bool {
	switch word {
	case "the", "a", "an", "is", "are", "was", "be", "not", "no", "to", "of", "for", "or", "and", "in", "with", "must",
		"should", "can", "cannot", "if", "from", "this", "that", "has", "too", "please", "see", "at", "de", "it":
		return true
	}
	return false
}

// IsReferencePrefix reports whether a value's first word, with the punctuation
// after it, indicates that the value is a secret's address, a checksum or encrypted.
func IsReferencePrefix(start string) bool {
	switch start {
	case "arn:", "vault:", "ref+", "env:", "file:", "classpath:", "ssm:", "secretsmanager:", "keyring:", "workspace:",
		"npm:", "unix:", "projects/", "secret/", "secrets/", "alias/", "urn:", "ENC[", "ENC(", "encrypted:", "ssh-", "ecdsa-",
		"sha1-", "sha256-", "sha384-", "sha512-", "sha1:", "sha256:", "sha512:", "SHA256:", "MD5:", "md5:", "h1:":
		return true
	}
	return false
}

// IsPublicKeyPrefix reports whether eight bytes start a public key, or a PEM block
// in base64, which is classified by its label.
func IsPublicKeyPrefix(start string) bool {
	// A switch compiles to a binary search, whose branches are unpredictable for a token.
	return start == "LS0tLS1C" || start == "MIIBIjAN" || start == "MIICIjAN" || start == "MFkwEwYH" ||
		start == "AAAAB3Nz" || start == "AAAAC3Nz" || start == "pk_live_" || start == "pk_test_"
}

// AuthSchemes are the words that occur between an Authorization label and its value.
var AuthSchemes = [...]string{
	"Bearer", "Basic", "Token", "Bot", "ApiKey", "Api-Key", "Key", "SSWS", "OAuth", "Negotiate", "NTLM", "Splunk",
	"JWT", "DPoP", "GenieKey", "Klaviyo-API-Key", "DeepL-Auth-Key", "Zoho-oauthtoken", "FlyV1",
}

// IsLinkingWord reports whether a word may occur between a label and its value in a sentence.
func IsLinkingWord(word string) bool {
	switch word {
	case "-", "--plaintext", "password", "is", "was", "to", "set", "now", "for", "FOR", "of", "value", "Value", "provided", "generated", "created", "changed",
		"reset", "has", "been", "used", "received", "issued", "found", "API", "ist", "est", "es", "é":
		return true
	}
	return false
}

// IsFlagNoun reports whether a word after a flag refers to the flag.
func IsFlagNoun(word string) bool {
	switch word {
	case "option", "options", "flag", "flags", "argument", "parameter", "switch", "instead", "command", "support", "respectively":
		return true
	}
	return IsProseWord(word)
}

// IsConversionFunction reports whether a function, in its own letter case, only converts its string to another type.
func IsConversionFunction(function string) bool {
	switch function {
	case "", "byte", "bytes", "String", "string", "str", "from", "of", "new", "Some", "Optional", "Secret", "SecretStr", "SecretString",
		"GetBytes", "encode", "fromhex", "DecodeString", "b64decode", "atob", "ptr", "Ptr", "sensitive", "unsafePlainText",
		"SecureString", "ToPtr", "Just", "Ok", "SecretBytes", "StringPtr", "StringValue", "ofNullable", "unhexlify",
		"QString", "QStringLiteral", "QLatin1String", "TEXT":
		return true
	}
	return false
}

// IsSetterFunction reports whether a function, in its own letter case, takes a name and then that name's value.
func IsSetterFunction(function string) bool {
	switch function {
	case "put", "set", "Set", "setProperty", "getProperty", "option", "define", "setdefault", "SetDefault", "setItem":
		return true
	}
	return false
}

// ComparisonFunctions test two strings for equality.
const ComparisonFunctions wordset.Set = `
	equals Equals equal Equal eq strcmp strncmp hash_equals compare_digest assertEqual assertEquals strictEqual
	toBe toEqual isEqualTo to.equal should.equal`

// CaptionInputTypes are the types of the <input> elements whose value the page's author wrote.
const CaptionInputTypes wordset.Set = "submit button reset checkbox radio"

// IsInputMethod reports whether a method of a browser driver enters its argument in a field.
func IsInputMethod(method string) bool {
	switch method {
	case "fill", "type", "send_keys", "sendKeys", "SendKeys", "setValue", "pressSequentially":
		return true
	}
	return false
}

// IsTrackingCookie reports whether a cookie, in its own letter case, only counts visits or is an attribute.
func IsTrackingCookie(name string) bool {
	switch name {
	case "_ga", "_gid", "_fbp", "_gcl_au", "Path", "path", "Domain", "domain", "Expires", "expires":
		return true
	}
	return false
}

// IsShortFieldName reports whether a word, in its own letter case, names a field and is too short to be scored as a word.
func IsShortFieldName(name string) bool {
	switch name {
	case "id", "db", "ip", "ts", "ttl", "uid", "UID", "Uid", "ssl", "SSL", "url", "env", "DSN", "User":
		return true
	}
	return false
}

// IsAccountKey reports whether a key in a group of secrets identifies their account or service.
func IsAccountKey(key string) bool {
	switch key {
	case "user", "login", "account", "url", "uri", "server", "database", "project", "tenant", "bucket", "profile", "next", "model":
		return true
	}
	return false
}

// IsStringType reports whether a word, in its own letter case, is a string type.
func IsStringType(word string) bool {
	return word == "string" || word == "String" || word == "text" || word == "varchar"
}
