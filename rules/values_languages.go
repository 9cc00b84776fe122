package rules

import "secrets-guard/internal/text/wordset"

// PasswordTranslations are the stems, in lower case, of "password", "secret", "key" and "token" in the
// languages that programs are translated into. A value that contains one and has no digit or symbol of a
// password is a caption, a message or a placeholder.
const PasswordTranslations wordset.Set = `password passw passord passe passphrase kennw wachtwoord wagwoord senha contrase contrasinal contrasenya
	clave chave clé schlüssel hasł hesl gesl lozink zapork lösen løsen adgangs kodeord lykilorð aðgangsorð loyniorð salasan salasõn parol parool
	slaptažod jelsz şifr şifrə fjalëkalim pasahitz cyfrinair pasfhoca focal facal pasvort nenosiri sandi laluan khẩu nyckel nøkkel nøgle klíč kľúč
	парол лозинк гасл ключ токен құпия купуя сырсөз серсүз нууц гузарвожа κωδικ συνθηματ κλειδ գաղտնաբառ ծածկագ პაროლ
	סיסמ ססמ مرور السر سري رمز گذرواژه ورڈ پټنوم ئىم وشە पासवर्ड कूटशब्द गुप्तशब्द संकेतशब्द परवलीचा পাসওয়ার্ড পাসওয়ার্ড পাছৱৰ্ড ਪਾਸਵਰਡ પાસવર્ડ ପାସୱାର୍ଡ ପ୍ରବେଶ
	கடவுச் పాస్ సంకేతపద ಪಾಸ್ ಗುಪ್ತಪದ പാസ് രഹസ്യവാക്ക് അടയാളവാക്ക് මුරපද รหัส ລະຫັດ សម្ងាត់ စကားဝှက် የይለፍ གསང
	密码 密碼 密語 私钥 私鑰 秘密鍵 密钥 密鑰 金鑰 口令 令牌 パスワード パスフレーズ 暗証 トークン シークレット キー 비밀번호 암호 패스워드 토큰`
