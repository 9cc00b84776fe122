package rules

import "strings"

// A role is the effect of one word on the strength of a name.
type role uint8

const (
	roleUnknown      role = iota
	roleNeutral           // changes nothing: SECRET_KEY_BASE, TOKEN_PROD
	roleMetadata          // makes the name describe a secret and not contain one: PASSWORD_FILE
	roleURL               // may have a password inside, after a service: DATABASE_URL
	roleString            // an address after a service, and otherwise neutral
	roleService           // requires a login
	rolePublic            // cancels any word that follows
	roleNonSecret         // cancels key, token and pass
	roleLookup            // cancels key
	roleKeyQualifier      // makes key strong
	roleKey
	roleWeak
	roleStrong
	roleSecret
	rolePass // a password, or a pass of a compiler
	rolePassword
)

// LabelStems lists, in lower case, a substring of every word that can give a label
// a strength. The redactor skips a name that contains none of them.
var LabelStems = [...]string{
	"pass", "pwd", "pw:", "pw=", "pw =", "pword", "p_seed", "t_seed", "fa_seed", "tor_seed", "totp", "e_verif", "seed_phr", "seedphr", "_pw", "-pw", ".pw", "rootpw", "bindpw", "pswd", "secret", "token", "key", "auth", "cred", "cookie",
	"_pat", "-pat", "_pin", "_sk", "r.login", "comb-team", "psk", "jwt", "bearer", "salt", "pepper", "hmac", "sessid", "sessionid", "mnemonic",
	"kennwort", "wachtwoord", "senha", "contraseña", "contrasena", "hasło", "lösenord", "пароль", "Пароль", "токен", "Токен", "ключ", "Ключ",
	"ПАРОЛЬ", "parola", "şifre", "Şifre", "heslo", "jelszó", "salasana", "adgangskode", "clave", "khẩu", "المرور", "סיסמה", "पासवर्ड", "รหัสผ่าน",
	"密码", "密碼", "密钥", "令牌", "口令", "パスワード", "トークン", "キー", "비밀번호", "토큰",
}

// compoundSuffixes are the words that are recognized at the end of a longer one.
var compoundSuffixes = [...]string{
	"password", "passwd", "passphrase", "passwort", "secret", "token", "key", "storepass", "keypass", "pass", "pwd", "sessid", "salt",
	"密码", "密碼", "密钥", "令牌", "口令", "パスワード", "トークン", "비밀번호", "토큰",
}

// lookupRole is the word table. It is a switch so that it costs nothing at start-up.
func lookupRole(word string) role {
	switch word {
	case "password", "passwords", "passwd", "passphrase", "passcode", "pswd", "rootpw", "bindpw", "requirepass",
		"masterauth", "storepass", "keypass", "sshpass", "mnemonic", "psk", "authtok", "pword", "adminpw", "userpw", "dbpw", "userpass",
		"passwort", "kennwort", "wachtwoord", "senha", "contraseña", "contrasena", "passe", "hasło", "lösenord",
		"ПАРОЛЬ", "passord", "parola", "şifre", "Şifre", "heslo", "jelszó", "salasana", "adgangskode", "khẩu", "المرور", "סיסמה", "पासवर्ड", "รหัสผ่าน",
		"пароль", "Пароль", "密码", "密碼", "口令", "パスワード", "비밀번호":
		return rolePassword
	case "pass", "pwd", "pw":
		return rolePass
	case "secret":
		return roleSecret
	case "token", "pat", "authorization", "bearer", "jwt", "credential", "credentials", "creds", "pepper", "peppers", "clave",
		"токен", "Токен", "密钥", "令牌", "トークン", "토큰":
		return roleStrong
	case "auth", "oauth", "authentication", "secrets", "tokens", "cred", "cookie", "salt", "hmac", "totp", "sessid", "sessionid", "jsessionid", "dsn", "webhook", "キー", "ключ", "Ключ":
		return roleWeak
	case "key", "keys", "sk":
		return roleKey
	case "api", "access", "private", "priv", "master", "signing", "sign", "encryption", "encrypt", "enc", "decryption",
		"crypto", "cipher", "otp", "mfa", "aes", "client", "app", "application", "account", "shared", "preshared", "license", "licence", "admin",
		"root", "service", "subscription", "consumer", "deploy", "session", "security", "server", "write", "ingest",
		"integration", "unseal", "recovery", "validation", "fernet", "functions", "developer", "role", "user":
		return roleKeyQualifier
	case "database", "db", "pg", "postgres", "postgresql", "mysql", "mariadb", "mongo", "mongodb", "redis", "amqp",
		"rabbitmq", "broker", "smtp", "mail", "ftp", "ldap", "jdbc", "datasource", "connection", "conn", "cloudinary":
		return roleService
	case "url", "uri":
		return roleURL
	case "string", "str":
		return roleString
	case "public", "pub", "publishable", "csrf", "xsrf":
		return rolePublic
	case "cache", "partition", "sort", "primary", "foreign", "unique", "idempotency", "idempotence", "object", "row",
		"range", "hash", "index", "lookup", "map", "group", "routing", "dedup", "dedupe", "shard", "restore",
		"host", "site", "gpg", "pgp", "kms", "hot", "short", "translation", "message", "issue", "project", "query",
		"websocket", "request", "from", "bucket", "event", "job", "task", "item", "trace", "duplicate", "recv", "result", "manifest":
		return roleLookup
	case "page", "next", "continuation", "pagination", "sync", "resume", "cancellation", "cancel", "design", "color",
		"max", "min", "num", "total", "input", "output", "prompt", "completion", "eos", "bos", "pad", "unk", "sep", "cls",
		"mask", "start", "end", "stop", "first", "second", "last", "single", "multi", "two", "one", "render", "by", "low",
		"high", "change", "tests", "forward", "backward", "all", "any", "lock":
		return roleNonSecret
	case "", "value", "val", "base", "b", "hex", "raw", "plain", "plaintext", "text", "data", "json", "pem", "encoded",
		"prod", "production", "staging", "stage", "dev", "test", "live", "local", "old", "new", "v", "ro", "rw", "confirmation",
		"confirm", "phrase", "wo", "material":
		return roleNeutral
	case "file", "files", "filename", "path", "paths", "dir", "folder", "location", "name", "names", "id", "ids",
		"identifier", "arn", "ref", "reference", "type", "types", "kind", "format", "mode", "method", "methods", "scheme",
		"endpoint", "hostname", "port", "domain", "sock", "socket", "ttl", "timeout", "expiry", "expires", "expiration",
		"expired", "lifetime", "duration", "age", "at", "time", "date", "days", "seconds", "interval", "length", "len",
		"size", "count", "limit", "budget", "usage", "used", "enabled", "disabled", "required", "policy", "provider",
		"store", "backend", "manager", "helper", "command", "cmd", "env", "var", "field", "param", "label", "hint",
		"prefix", "suffix", "pattern", "regex", "algorithm", "alg", "hasher", "hashers", "validators", "encoder", "digest", "checksum", "sha",
		"md", "fingerprint", "thumbprint", "version", "rev", "revision", "commit", "scope", "scopes", "issuer", "audience",
		"error", "status", "state", "class", "source", "accessor", "username", "email", "address", "addr", "stdin",
		"placeholder", "description", "title", "uuid", "guid", "etag", "cert", "certificate", "region", "chars", "level",
		"js", "ts", "tsx", "jsx", "mjs", "py", "go", "rb", "rs", "java", "php", "txt", "yaml", "yml", "html", "css":
		return roleMetadata
	}
	return roleUnknown
}

func isVerb(word string) bool {
	switch word {
	case "use", "has", "is", "no", "enable", "disable", "allow", "skip", "show", "hide", "ask", "need", "needs",
		"require", "requires", "should", "persist", "include", "forgot", "err", "error", "invalid", "bad", "wrong", "missing", "msg":
		return true
	}
	return false
}

func isIdentifying(word string) bool {
	switch word {
	case "id", "sha", "hash", "commit", "rev", "srcrev", "digest", "checksum", "fingerprint", "session", "trace",
		"traceparent", "tracestate", "cache", "build", "version", "tag", "branch", "host", "hostname", "gpg", "nonce",
		"signature", "terminal", "term", "window", "instance", "pwd", "oldpwd", "tmpdir", "ssh":
		return true
	}
	return false
}

// isPublicName matches names whose words mislead: the working directory, git's id of
// a public key, ids of requests and of molecules, nginx's upstreams, and an option of Ansible.
func isPublicName(name string) bool {
	switch name {
	case "PWD", "user.signingkey", "Sec-WebSocket-Key", "ClientToken", "ClientRequestToken", "InChIKey",
		"fastcgi_pass", "uwsgi_pass", "scgi_pass", "grpc_pass", "memcached_pass", "update_password":
		return true
	}
	return false
}

// passwordSuffixes are secret as the end of a name, although their last word alone is not: the seeds of
// wallets among the many of random numbers, and the PINs of cards among those of circuit boards.
var passwordSuffixes = [...]string{
	"seed_phrase", "seedphrase", "otp_seed", "mfa_seed", "2fa_seed", "factor_seed", "wallet_seed",
	"card_pin", "sim_pin", "hsm_pin", "user_pin", "admin_pin", "token_pin", "pkcs11_pin", "honeycomb-team",
}

func hasPasswordSuffix(name string) bool {
	if name == "" || strings.IndexByte("denm", name[len(name)-1]|0x20) < 0 { // a fast path: the suffixes' last letters
		return false
	}
	for _, suffix := range &passwordSuffixes {
		if start := len(name) - len(suffix); start >= 0 && name[start]|0x20 == suffix[0] && strings.EqualFold(name[start:], suffix) {
			return true
		}
	}
	return false
}
