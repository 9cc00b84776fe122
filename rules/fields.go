package rules

import (
	"strings"
	"unicode"

	"secrets-guard/internal/text/wordset"
)

// metadataWords end the names of fields that describe a secret and do not contain it.
// It is an allowlist, because an unlisted field may be an object that contains secrets.
const metadataWords wordset.Set = `
	name names id ids uid arn kind type types version versions status state health enabled active
	created updated expires expiry expiration timestamp date time at on in ttl age duration
	count length size number line filename path home dir directory region zone location project account
	user username login email owner tenant subscription namespace context cluster server host hostname endpoint
	address port ports image images tag tags labels description title scope scopes policies stages mode format engine`

// IsNonSecretField reports whether the field name of a secret document may be printed.
func IsNonSecretField(name string) bool {
	if wordset.Set("user account context").Contains(name) || strings.EqualFold(name, "line") { // objects, or whole lines
		return false
	}
	return !IsSecretName(name) && metadataWords.Contains(strings.ToLower(name[findLastWord(name):]))
}

// findLastWord returns the offset of the last word of name, in any case convention.
func findLastWord(name string) (start int) {
	for i := 1; i < len(name); i++ {
		previous, current := rune(name[i-1]), rune(name[i])
		startsCamel := unicode.IsUpper(current) &&
			(unicode.IsLower(previous) || i+1 < len(name) && unicode.IsLower(rune(name[i+1])))
		if startsCamel || !unicode.IsLetter(previous) {
			start = i
		}
	}
	return start
}

// Reducers are the lower-case functions, methods and properties, in any language, that return a size or a boolean.
const Reducers wordset.Set = `
	len length size count bytesize strlen mb_strlen sizeof scalar type typeof isinstance
	bool boolean defined exists isset empty any all has haskey has_key? key? include? member? empty? nil? any? present? blank? match?
	includes contains containskey hasownproperty hasown array_key_exists in_array some every test indexof find_index
	startswith endswith start_with? end_with? str_starts_with isalnum isdigit isascii
	existssync is_file exist? file_exists stat statsync getsize returncode status_code sha256 sha1 md5 hexdigest digest hash`

// KeyListers return the keys of a mapping, without their values.
const KeyListers wordset.Set = "keys keys_unsorted array_keys each_key getownpropertynames paths leaf_paths sections"

// QueryWords belong to a query language or name an output format, and are not fields.
const QueryWords wordset.Set = `
	json yaml jsonpath jsonpath-as-json go-template template custom-columns table csv text tsv
	range end if then else elif with and or not null true false as println printf print index join map sort unique first last
	to_entries tostring tojson fromjson add`

// IsSecretSetting reports whether a tool's setting or output of this name is secret.
func IsSecretSetting(name string) bool {
	last := name[strings.LastIndexAny(name, ".:/")+1:]
	return IsSecretName(last) && name != "user.signingkey" || secretSettings.Match(strings.ToLower(name))
}

const secretSettings wordset.Set = "*kubeconfig* *kube_config* pypi-token.* http-basic.* github-oauth.* gitlab-token.* *.extraheader *_auth"

// IsSecretField reports whether the field name is secret in any document.
// A plural is a collection, whose members keep their labels.
func IsSecretField(name string) bool {
	plural := wordset.Set("*s *List *_list").Match(name) && !strings.HasSuffix(name, "ss")
	lastWord := strings.ToLower(name[findLastWord(name):])
	firstWords := strings.ToLower(strings.Trim(name[:findLastWord(name)], "_-"))
	if AmbiguousNames.Contains(firstWords) && !valueWords.Contains(lastWord) && !IsSecretName(lastWord) { // token_summary
		return false
	}
	return IsSecretName(name) && !plural && (name == "token" || !AmbiguousNames.Contains(name))
}

// valueWords follow a secret's name in a field that contains the secret itself.
const valueWords wordset.Set = "key value val string str text data binary bytes raw plain plaintext b64 base64 hex json jwt header code phrase hash"

// CounterNames are secret names that a script which also counts failures uses for its count of passed tests.
const CounterNames wordset.Set = "pass PASS"

// AmbiguousNames are secret as labels, but scripts also use them for things that are not.
const AmbiguousNames wordset.Set = "token secret secrets pass pat auth credentials SECRET SECRETS PASS"
