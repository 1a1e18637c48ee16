import { wordSet } from "./words.js";

// What secrets are called. The lists differ by where a word stands: "token" labels a secret, but `max_tokens` is none.

/** The source of a pattern for what a password is called beside its value, in several languages. */
export const PASSWORD_LABEL = String.raw`pass(?:word|wd|phrase|code|wort)|pwd|(?<=_)pass|contraseña|senha|mot de passe|wachtwoord|пароль|密码|パスワード|(?<![a-z])pin(?: code)?`;

/** The same for keys and tokens. */
export const KEY_LABEL = String.raw`(?:api|access|secret|private|account|auth|signing|encryption|master|license|service|admin|app|subscription)[_ -]?key(?:[_-]base)?|secret|token|credentials?|(?:seed|recovery) phrase|mnemonic|session[_ -]?cookie|(?<=_|\b(?:the|your|my|our) )key`;

/** Text that ends in the label of a secret, one-time codes included. */
export const SECRET_LABEL =
  /(?:password|passcode|passwort|contraseña|secret|(?:auth|access|api|session|secret|private|bearer|refresh|internal|admin|recovery)[\s_-]?(?:token|key)|(?:security|verification|login|reset|one-time|2fa|recovery)[\s_-]code|\botp|\bpin)(?:\sis)?["']?\s?[:=]?\s{0,3}["']?$/i;

/** The same in other languages. */
export const FOREIGN_SECRET_LABEL =
  /(?:clave|senha|kennwort|mot de passe|wachtwoord|(?:código|code|codice) d[ei] (?:verifica|vérifica|segur|sécur|sicur)|(?:bestätigungs|sicherheits)code|пароль|код подтверждения|验证码|密码|パスワード|認証コード|인증번호|비밀번호)\p{L}{0,6}(?: \p{L}{1,10}){0,2}\s?[:：]?\s?$/iu;

/** The source of a pattern for the kinds of secret that a sentence may speak of. */
export const SECRET_NOUN = String.raw`(?:api[ _-]?keys?|passwords?|credentials?|secrets?|(?:access|auth|session|bearer|api) tokens?|private keys?|cookies|env(?:ironment)? var(?:iable)?s|(?:seed|recovery) phrases?|credit card(?: number)?s?)`;

/** A field's name, as lower-case words, that stands for a secret or for regulated data. */
export const SECRET_FIELD =
  /\b(?:pass(?:word|wd|phrase)s?|secrets?|credentials?|(?:api|access|private|secret|ssh|signing) ?keys?|(?:access|auth|api|bearer|refresh|session|id|oauth|github|bot|user) tokens?|authorization|cookies?|jwt|mnemonic|seed phrase|ssn|social security(?: number)?|card number|credit card|cvv|phi|medical records?)(?: (?:value|contents?|data|json))?$|^token$/;

/** Names of the arguments that set a credential. */
export const CREDENTIAL_KEYS = wordSet("password passwd passphrase pin secret pubkey");

/** Words of a tool's name that show it to read stored secrets. */
export const SECRET_STORES = wordSet("secret credential password keychain");
