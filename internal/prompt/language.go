package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"secrets-guard/internal/process"
	"secrets-guard/internal/text/charset"
)

// A Language contains the translations of the messages about a prompt.
type Language struct {
	code                     string
	secret, known            string // formats of a finding: with its rule; with its name and rule
	refusal, notice, mention string
	override                 string
}

var languages = [...]Language{{
	code:     "en",
	secret:   "a secret (rule %s)",
	known:    "the value of %s (rule %s)",
	refusal:  "Blocked: this prompt contains %s and was not sent. If it is real, rotate it, and name a variable or a file instead.",
	notice:   "Masked %s in this prompt. If it is real, the user should rotate it.",
	mention:  "Blocked: this prompt attaches %s, which contains secrets (rule %s), and was not sent. Name the file without attaching it. If it was sent before, rotate them.",
	override: "To send the prompt as it is, add " + overrideKeyword + " to it.",
}, {
	code:     "pt",
	secret:   "um segredo (regra %s)",
	known:    "o valor de %s (regra %s)",
	refusal:  "Bloqueado: este prompt contém %s e não foi enviado. Se for real, troque-o (faça a rotação) e indique uma variável ou um arquivo no lugar dele.",
	notice:   "Este prompt continha %s, que foi mascarado. Se for real, o usuário deve trocá-lo (fazer a rotação).",
	mention:  "Bloqueado: este prompt anexa %s, que contém segredos (regra %s), e não foi enviado. Cite o arquivo sem anexá-lo. Se ele já foi enviado antes, faça a rotação dos segredos.",
	override: "Para enviar o prompt como está, acrescente " + overrideKeyword + " a ele.",
}, {
	code:     "es",
	secret:   "un secreto (regla %s)",
	known:    "el valor de %s (regla %s)",
	refusal:  "Bloqueado: este prompt contiene %s y no se envió. Si es real, cámbialo (haz la rotación) e indica una variable o un archivo en su lugar.",
	notice:   "Este prompt contenía %s, que se ha enmascarado. Si es real, el usuario debe cambiarlo (hacer la rotación).",
	mention:  "Bloqueado: este prompt adjunta %s, que contiene secretos (regla %s), y no se envió. Nombra el archivo sin adjuntarlo. Si ya se envió antes, haz la rotación de los secretos.",
	override: "Para enviar el prompt tal cual, añádele " + overrideKeyword + " al texto.",
}}

// LanguageOf returns the language of the locale in env, or English.
// As in gettext, the list in LANGUAGE takes precedence unless the locale is C.
func LanguageOf(env process.Env) Language {
	locale := cmp.Or(env.Get("LC_ALL"), env.Get("LC_MESSAGES"), env.Get("LANG"))
	if locale != "C" && locale != "POSIX" {
		locale = env.Get("LANGUAGE") + ":" + locale
	}
	for name := range strings.SplitSeq(locale, ":") {
		for _, l := range languages {
			if strings.EqualFold(name[:charset.Letter.PrefixLength(name)], l.code) {
				return l
			}
		}
	}
	return languages[0]
}

const messagePrefix = "[secrets-guard] "

func (l Language) formatRefusal(f finding) string {
	return messagePrefix + fmt.Sprintf(l.refusal, l.formatFinding(f)) + " " + l.override
}

// formatNotice returns the message for a masked prompt. It omits the override keyword, because the model reads it.
func (l Language) formatNotice(f finding) string {
	return messagePrefix + fmt.Sprintf(l.notice, l.formatFinding(f))
}

// FormatMentionRefusal returns the message for a prompt that is blocked because it attaches the secret
// file at path.
func (l Language) FormatMentionRefusal(path string) string {
	return messagePrefix + fmt.Sprintf(l.mention, path, "attached-secret-file") + " " + l.override
}

func (l Language) formatFinding(f finding) string {
	if f.name != "" {
		return fmt.Sprintf(l.known, f.name, f.rule)
	}
	return fmt.Sprintf(l.secret, f.rule)
}
