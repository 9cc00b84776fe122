package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
)

// MaxDefaultWordLength is the length in bytes of the longest word of [IsDefaultWord] and [IsDefaultQualifier].
const MaxDefaultWordLength = len("elasticsearch")

// IsDefaultWord reports whether word, in lower case, is a password that manuals and installers use: a
// word for a password or an account, a keyboard row, or the name of a server.
func IsDefaultWord(word string) bool {
	switch word {
	case "password", "passwd", "passphrase", "pass", "pwd", "secret", "token", "changeme", "changeit", "changethis", "default", "string",
		"admin", "administrator", "root", "toor", "user", "guest", "test", "testing", "demo", "dev", "example", "dummy", "sample",
		"qwerty", "asdf", "abc", "abcd", "abcdef", "abcdefg", "abcdefgh", "foo", "foobar", "blabla", "wrong", "invalid",
		"postgres", "postgresql", "mysql", "mariadb", "mongo", "mongodb", "redis", "rabbitmq", "rabbit", "oracle", "cassandra",
		"elastic", "elasticsearch", "clickhouse", "couchdb", "influxdb", "minio", "minioadmin", "grafana", "keycloak", "airflow",
		"wordpress", "tomcat", "vagrant", "docker", "raspberry", "homestead", "masterkey":
		return true
	}
	return false
}

// IsDefaultQualifier reports whether word, in lower case, may accompany a word of [IsDefaultWord], as in mysecretpassword.
func IsDefaultQualifier(word string) bool {
	switch word {
	case "my", "some", "super", "top", "very", "not", "a", "the", "new", "old", "other", "another", "current", "bad", "valid",
		"local", "db", "app", "api", "key", "access", "refresh", "client", "jwt", "pw", "random", "long", "secure", "strong", "insecure", "unsafe":
		return true
	}
	return false
}

// IsAccountLabel reports whether the value of name is the name of a user, a database or a service.
func IsAccountLabel(name string) bool {
	const lastWords wordset.Set = "user username login uid u name db dbname database schema catalog host hostname server service image pguser pgdatabase"
	word, _ := cutLastWord(name)
	return lastWords.Contains(strings.ToLower(word)) && ClassifyLabel(name) == None && !HasPasswordWord(name)
}

// The names that identify test, fixture, example and documentation files, in lower case. Translations count as documentation.
const (
	sampleDirectoryWords wordset.Set = `test tests testing testdata testsuite unittest unittests spec specs e2e cypress fixture fixtures mock mocks
		snapshots cassettes example examples sample samples demos doc docs documentation guides tutorial tutorials
		lang locale locales i18n l10n intl translations`
	sampleFileWords         wordset.Set = "example examples sample samples fixture fixtures readme phpunit pytest jest vitest"
	testFileWords           wordset.Set = "test tests spec specs conftest e2e cy stories mock mocks factory factories"
	documentationExtensions wordset.Set = ".md .mdx .markdown .rst .adoc .asciidoc .rdoc .pod .feature .snap"
	sourceExtensions        wordset.Set = `.c .cc .clj .cjs .cpp .cs .dart .erl .ex .exs .fs .go .groovy .hs .java .js .jsx .kt .lua .m .mjs .mts .php .pl .py
		.rb .rs .scala .swift .ts .tsx`
	// Under these directories, "test" is a deployment with real credentials.
	deploymentDirectories wordset.Set = "env envs environment environments overlays inventory inventories group_vars host_vars stages clusters settings"
	// Under these, "example" is a part of a Java package name.
	domainDirectories wordset.Set = "com org net io"
)

// IsSamplePath reports whether file, which is relative to its repository and has forward slashes, is a
// test, a fixture, an example or documentation. The settings of a test deployment, such as
// application-test.yml and environments/test/values.yaml, are not.
func IsSamplePath(file string) bool {
	dirs, name := path.Split(file)
	parent := ""
	for dir := range strings.SplitSeq(dirs, "/") {
		isSampleName := slices.ContainsFunc(getOuterWords(dir), sampleDirectoryWords.Contains)
		if isSampleName && !deploymentDirectories.Contains(parent) && !domainDirectories.Contains(parent) {
			return true
		}
		parent = cmp.Or(dir, parent) // dirs ends with a slash
	}
	extension := path.Ext(name)
	words := getOuterWords(strings.TrimSuffix(name, extension))
	isTestSource := sourceExtensions.Contains(extension) && slices.ContainsFunc(words, testFileWords.Contains) &&
		!deploymentDirectories.Contains(parent) && parent != "config"
	return isTestSource || documentationExtensions.Contains(strings.ToLower(extension)) ||
		slices.ContainsFunc(append(words, strings.TrimPrefix(extension, ".")), sampleFileWords.Contains)
}

// getOuterWords returns the first and the last word of name, in lower case.
func getOuterWords(name string) []string {
	name = strings.Trim(name, "_.")
	last, _ := cutLastWord(name)
	return []string{strings.ToLower(name[:charset.Alnum.PrefixLength(name)]), strings.ToLower(last)}
}

// TimeUnits are the periods of a rate limit.
const TimeUnits wordset.Set = "s m h d sec min second minute hour day"

// PublicKeyMembers are the public members of a JSON web key, and of an RSA key in XML.
const PublicKeyMembers wordset.Set = "n e x y kid x5c x5t modulus exponent"
