package redact

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
)

var nonASCIIPasswords = []string{
	"Contraseña2024", "Ñandú!Azul77", "Größe!2024ß", "Зима2024снег", "пароль2024", "Κωδικός2024!", "Mậtkhẩu2024", "şifreÇok9güçlü",
	"סיסמה2024", "كلمةسر2024", "गुप्त2024शब्द", "芝麻开门2024", "Abc密码12345", "Tokyo2024さくら", "비밀2024번호", "รหัส2024ลับ", "Kaffee☕2024x", "Sun🌞rise2024",
	"Cafe\u0301Noir42", "oCb\xe9gIx\xfcEq1\xf1ET", "\xc4pfel2024\xdf", "oCb\uFFFDgIx\uFFFDEq1\uFFFDET",
}

var passwordLayouts = []string{
	"DB_PASSWORD=%s", "export DB_PASSWORD='%s'", `DB_PASSWORD="%s"`, "PGPASSWORD=%s psql -h db", "password: %s", "password = %s", `{"password": "%s", "port": 1}`,
	"API_SECRET=%s", "level=info password=%s user=ann", "<password>%s</password>", "postgres://app:%s@db/shop", "redis://:%s@cache:6379", "amqp://josé:%s@mq/",
	"https://h/login?user=ann&password=%s&next=1", "app:%s@tcp(db:3306)/shop", "Server=db;User Id=sa;Password=%s;Encrypt=true", "tool --password %s --verbose",
	"tool --password=%s run", "mysql -u root -p%s shop", "curl -u ann:%s https://h/", "sshpass -p %s ssh h", "docker login -u ann -p %s h", "htpasswd -b file ann %s",
	"echo %s | docker login --password-stdin", "CREATE USER ann IDENTIFIED BY '%s';", "ALTER ROLE ann PASSWORD '%s';", "machine h login ann password %s",
	"db:5432:shop:app:%s", "requirepass %s", `smtp.login("ann", "%s")`, "user,password\nann,%s", "- name: DB_PASSWORD\n  value: %s", "password: |\n  %s",
	"the password is %s", "kind: Secret\napiVersion: v1\nstringData:\n  upstream: %s", "sqlplus app/%s@db", "| password | %s |",
}

func TestMaskNonASCIIPasswords(t *testing.T) {
	for _, layout := range passwordLayouts {
		t.Run(layout, func(t *testing.T) {
			for _, password := range nonASCIIPasswords {
				text := fmt.Sprintf(layout+"\n", password)
				assert.Equal(t, fmt.Sprintf(layout+"\n", mask.Placeholder(password)), maskDefault(text))
				checkProperties(t, text)
				checkProperties(t, wrapInJSON(t, text))
			}
		})
	}
}

func escapeNonASCII(text string) (escaped string) {
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			escaped += string(rune(unit))
		} else {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
	}
	return escaped
}

func TestMaskEscapedNonASCIIPasswords(t *testing.T) {
	for _, layout := range []string{`{"password": "%s"}`, `{"url": "postgres://app:%s@db/shop"}`, `{"log": "DB_PASSWORD=%s\nnext"}`} {
		t.Run(layout, func(t *testing.T) {
			for _, password := range nonASCIIPasswords {
				escaped := escapeNonASCII(password)
				output := maskDefault(fmt.Sprintf(layout, escaped))
				assert.Equal(t, fmt.Sprintf(layout, mask.Placeholder(escaped)), output)
				assert.True(t, json.Valid([]byte(output)))
			}
		})
	}
}

func TestMaskNonASCIIWordsAndPassphrases(t *testing.T) {
	for _, text := range []string{
		"DB_PASSWORD=«Sommergrüße»", "postgres://app:«芝麻开门吧»@db/shop", "tool --password=«снеговик» run", `password: "«зимнийвечер»"`,
		`DB_PASSWORD="«синий кот любит рыбу»"`, `password: "«Синий кот 2024»"`, "password: «oCbégIxüEqñET»", "连接失败 postgres://app:«Abc密码123»@db/shop",
		"数据库密码：«芝麻开门2024»，请勿泄露", "PGPASSWORD=«Sommergrüße» psql shop",
	} {
		t.Run(text, func(t *testing.T) {
			e := newExample(text + "\n")
			assert.Equal(t, e.expected, maskDefault(e.text))
		})
	}
}

func TestKeepTranslations(t *testing.T) {
	translations := []string{
		"Contraseña", "Contrase\xf1a", "パスワード", "Пароль", "密码", "비밀번호", "Κωδικός πρόσβασης", "Mật khẩu", "كلمة المرور", "Lykilorð", "Şifre", "รหัสผ่าน", "पासवर्ड",
		"Неверный пароль", "Ungültiges Passwort", "¡Contraseña incorrecta!", "Пароль должен содержать не менее 8 символов", "密码至少需要8个字符", "8文字以上で入力してください",
		"パスワードは8～128文字です。", "8-значный код", "tu_contraseña", "ваш_пароль", "你的密码", "<contraseña>", "${ПАРОЛЬ_2}", "/данные/файл2024.txt",
	}
	for _, layout := range []string{"password: %s", `"password": "%s",`, "login.password=%s", "<password>%s</password>", `LABEL_PASSWORD="%s"`, "'token' => '%s',"} {
		t.Run(layout, func(t *testing.T) {
			for _, translation := range translations {
				text := fmt.Sprintf(layout+"\n", translation)
				assert.Equal(t, text, maskDefault(text))
			}
		})
	}
	for _, text := range []string{"postgres://usuario:contraseña@servidor/base", "http://localhost:8080にアクセスしてann@example.comでログイン", "--password パスワードを指定します",
		"Palavra-passe inválida.", "Пустая фраза-пароль недопустима.", "use --password задаёт пароль"} {
		assert.Equal(t, text, maskDefault(text))
	}
}

func TestKeepLabelInBinaryData(t *testing.T) {
	const text = "\x83\x12\xc0 pw=k\xe97\xfcQ\x9a2z\x01"
	assert.Equal(t, text, maskDefault(text))
	assert.Contains(t, maskDefault(strings.ReplaceAll(text, "\x12", "")), mask.LengthPrefix)
}

func TestMaskKnownValueInOtherEncodings(t *testing.T) {
	forms := []string{"ñandúAzul#77é", "\xf1and\xfaAzul#77\xe9", "\uFFFDand\uFFFDAzul#77\uFFFD"}
	for _, value := range forms[:2] {
		require.True(t, classify.IsDistinctive(value))
		redactor := New(Options{Values: []Value{{Name: "KEY", Value: value}}})
		assert.Equal(t, strings.Repeat("<SECRET:KEY> ", len(forms)), redactor.MaskString(strings.Join(forms, " ")+" "))
	}
}
