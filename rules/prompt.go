package rules

import "secrets-guard/internal/text/wordset"

// The words that announce a secret in English, Portuguese and
// Spanish, on one or more lines per language. They are in lower case and have no accents,
// which many users omit.
const (
	// PasswordNouns name a secret that may be human-chosen.
	PasswordNouns wordset.Set = `password passwords passwd pasword passphrase passcode pwd pw pass pin
		senha senhas palavra-passe palavra-chave frase-senha
		contrasena contrasenas contrasenia contrasenha contra clave`
	// AmbiguousNouns are the PasswordNouns that as often mean something else.
	AmbiguousNouns wordset.Set = `pass pin pwd pw palavra-chave contra clave`
	// LeadingNouns come first in the name of a variable that contains a secret.
	LeadingNouns wordset.Set = `senha segredo contrasena clave secreto`
	// TokenNouns name a generated secret.
	TokenNouns wordset.Set = `token key apikey api-key secret credential credentials creds
		chave segredo credencial credenciais
		llave secreto credenciales`
	// KeyNouns are the TokenNouns that are secret only with further evidence in the sentence.
	KeyNouns wordset.Set = `key chave llave clave`
	// SecretKeys qualify one of the KeyNouns as secret.
	SecretKeys wordset.Set = `api secret private access license licence encryption master admin my our
		secreta privada acesso minha nossa
		acceso mi nuestra`
	// LookupKeys qualify a key or a token as an identifier.
	LookupKeys wordset.Set = `cache primary foreign partition idempotency signing gpg pgp host page pagination continuation sort lookup map row
		primaria estrangeira foranea idempotencia pix`
	// LoginWords indicate that a password is nearby.
	LoginWords wordset.Set = `login log logon logging sign signin credentials creds authenticate unlock sudo
		logar loga logue entrar entra entre acesso acessar acesse credenciais
		sesion ingresa ingresar accede acceder acceso credenciales`

	// Copulas occur between a noun and its value.
	Copulas wordset.Set = `is was are be being remains = == : - -- — – -> => →
		e eh era sera seria ficou fica sendo sao
		es fue siendo son quedo queda`
	// Directions introduce a value after a ChangeVerb, and otherwise an account or a location.
	Directions wordset.Set = `to as into para pra como a por`
	// ChangeVerbs give a password a new value.
	ChangeVerbs wordset.Set = `set change changed reset update updated rotated switched make made
		mudei mude muda mudar mudou mudamos troquei troque troca trocar trocada alterei altere alterar alterada defini defina definida redefini redefina resetei atualizei
		cambie cambia cambiar cambio cambiamos cambiada restableci restablece actualice actualiza puse pon establece`
	// Prepositions introduce the words that specify which password is meant.
	Prepositions wordset.Set = `for of on in at from i we that
		do da dos das de no na pro que
		del en`
	// Pronouns refer to a password that was mentioned earlier.
	Pronouns wordset.Set = `it it's its one here here's which that's this mine use try using type enter
		ela nova aqui segue usa tenta tente digite
		nueva esta prueba que`
	// Fillers may occur anywhere between a noun and its value.
	Fillers wordset.Set = `now still just currently actually simply literally always also again probably should will would must has been
		the following like btw happens
		agora ainda atual antiga padrao temporaria provisoria mestra secreta mesmo continua foi vai deve ser essa seguinte dele dela
		ahora todavia actual temporal maestra sigue la siguiente ya
		admin root api wifi`
	// Determiners precede a noun.
	Determiners wordset.Set = `my our the your his her their
		minha nossa sua a o meu
		mi nuestra tu su la el`
	// Possessives make a password the user's own.
	Possessives wordset.Set = `my our minha nossa mi nuestra`
	// CompoundHeads follow a noun that only modifies them: the password field.
	CompoundHeads wordset.Set = `reset change prompt field form input box page screen dialog flow manager policy hash hashing check validation file email`
	// AccountNouns come before a password in a login.
	AccountNouns wordset.Set = `user username login usuario`
	// Continuations continue a sentence after a password of one plain word.
	Continuations wordset.Set = `and please can could pode e y puedes`
	// Conditions introduce a condition or a question, which states no value.
	Conditions wordset.Set = `if when whether unless why where what how that check ensure
		se quando porque qual onde
		si cuando cual donde`
	// Partitives before a noun make the sentence about something else: the hash of the password.
	Partitives wordset.Set = `of de da del`

	// FunctionWords show that several words are a sentence, and not a passphrase.
	FunctionWords wordset.Set = `not no never too very so quite really only an and or but with without by than then because as to
		somewhere out over under about after before way all there me you they
		nao muito bem mais menos um uma com sem mas ou em os as ao tao so
		muy mas un una con sin pero y los las al lo tan demasiado solo`

	// States describe a password instead of giving its value.
	States wordset.Set = `wrong right correct incorrect weak strong short long blank empty null secret private public safe unsafe secure
		insecure simple complex random unique fine good okay bad old new same different gone lost stale broken stolen forgotten
		unknown known shown hidden written given taken chosen sent kept built read plaintext cleartext plain clear text
		mandatory necessary unnecessary temporary arbitrary binary numeric alphanumeric lowercase uppercase ascii unicode
		static dynamic elsewhere somewhere nowhere everywhere below above inside outside there something nothing anything
		whatever garbage rubbish trash toast obsolete legit ready absent current present important irrelevant redundant
		sufficient insufficient identical critical trivial optional longer shorter weaker stronger better worse enough
		tomorrow today yesterday instead password default compromise overdue obscure unset unsure opaque bogus awkward urgent gibberish weird strange odd stupid
		errada certa correta incorreta fraca forte curta longa comprida grande pequena vazia nula segura insegura simples
		complexa facil dificil igual diferente mesma outra antiga velha nova unica secreta privada publica padrao ruim pessima
		obrigatoria aleatoria temporaria provisoria necessaria opcional numerica alfanumerica exposta aceita salva texto obvia
		correcta incorrecta erronea debil fuerte corta larga vacia sencilla compleja distinta misma otra antigua vieja nueva
		obligatoria necesaria temporal expuesta mala buena personal pessoal confidencial`
	// StateEndings mark participles, adverbs and adjectives, which are States too.
	StateEndings wordset.Set = `*ed *ing *-driven per-* *ly *able *ible *ive *ous *ful *less *proof *safe *specific *only *dependent *compliant
		*ada *ida *ado *ido *adas *idas *ndo *vel *ente *ante *iva`
	// TechnicalWords contain digits and describe passwords, but are not passwords.
	TechnicalWords wordset.Set = `sha1 sha2?? sha384 sha512 sha-* sha1-* sha256-* sha512-* md4* md5* argon2* pbkdf2* aes-* aes??? aes???-* rsa-* rsa???? hmac-* scram-* utf8* utf16* utf-* base32* base64* ed25519* x509* pkcs* salsa20* chacha20* oauth*
		iso-* latin1 latin-1 wpa2* wpa3* 1password* auth0* k8s* ec2* log4j* i18n* 2fa* fido2* *-bit *-bits *-byte *-bytes *-char* *-digit* *chars *-encoded *-hashed *-encrypted *-protected *-based *-old
		varchar* caching_sha2* 401-* 403-*`

	// Validators start a form's rules for a password field: required|min:8.
	Validators wordset.Set = `required nullable sometimes bail string confirmed min max`

	// PublicNouns indicate that a random string near them is an id, a checksum or data.
	PublicNouns wordset.Set = `id ids uid guid uuid ulid ksuid cuid nanoid cid sid identifier hash hashes checksum digest sum sha sha1 sha256 sha384
		sha512 md5 integrity etag nonce fingerprint revision trace correlation cursor public pubkey publishable signature sig salt boundary slug
		identificador publica assinatura
		huella suma firma`
	// EntityNouns name objects that have ids, so a random string right after one is its id.
	EntityNouns wordset.Set = `commit version build span request req site address wallet transaction tx txn chunk order invoice customer record document
		doc file folder sheet spreadsheet video playlist job run deployment message event upload object image container pod bucket
		branch ref reference tracking serial user
		pedido documento arquivo pasta planilha transacao requisicao endereco usuario
		archivo carpeta transaccion solicitud peticion direccion`
	// IDPrefixes start the ids of well-known services, before an underscore or a dash.
	IDPrefixes wordset.Set = `cus ch pi pm in sub si evt req acct price prod txn re seti cs tr po card src ba il msg toolu call chatcmpl cmpl resp
		asst thread run file batch org proj user usr team dpl prj ord inv job wf pk`
	// DataPrefixes start images, archives, certificates and public keys in base64.
	DataPrefixes wordset.Set = `iVBORw0K* R0lGOD* /9j/* UklGR* H4sI* UEsDB* JVBER* AGFzbQ* MII* age1* bc1* bafy* bafk* Qm????????????????????????????????????????????`
)

// TicketNouns are the nouns for an entry in an issue tracker.
const TicketNouns wordset.Set = "ticket issue bug task story epic jira linear chamado tarefa tarea incidencia"
