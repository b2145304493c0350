/**
 * How strongly a name says that its value is a secret.
 * - `password`: people choose these, so the value may be a plain word.
 * - `secret`: a token or an API key.
 * - `bare`: "token" or "secret" alone, which also name parsers' tokens and Kubernetes objects.
 * - `likely`: a setting such as `APP_KEY`, whose value is a secret unless it is a word.
 * - `weak`: a word such as "key", whose value is a secret only if it looks random.
 */
export type Strength = "password" | "secret" | "bare" | "likely" | "weak";

const FOREIGN_PASSWORD =
  "passwort|kennwort|wachtwoord|contraseña|senha|mot.de.passe|hasło|lösenord|şifre|mật khẩu|парол[ьяеи]м?|κωδικός|סיסמה|كلمة المرور|密[码碼]|口令|パスワード|비밀번호";
const FOREIGN_SECRET = "токен|секрет|ключ|[密秘][钥鑰]|令牌|トークン|토큰";

/** Every name that has a strength holds one of these. */
export const NAME_STEM = new RegExp(
  String.raw`${FOREIGN_PASSWORD}|${FOREIGN_SECRET}|pass|pw|psk|secret|token|key|auth|cred|sig(?:nature|\b)|salt|pepper|session|jwt|pat\b|pin\b|otp\b`,
  "gi",
);

const BEFORE_PASS = "db|pg|sql|redis|smtp|mail|ftp|admin|user|auth|root|ssh|store|key|require|master";
const BEFORE_KEY = "api|access|private|secret|auth|master|account|encryption|signing|license|licence|subscription";

/** Tried in order on the name in snake case, which must end where the pattern does or go on with further words. */
const NAMES: [Strength | undefined, string][] = [
  [undefined, "(?:^|_)(?:first|second|third|one|two|single|multi|next|last|render|tests?|lint|all|num|n|by)_pass"],
  [
    undefined,
    "(?:^|_)(?:[be]os|pad|unk|sep|cls|mask|stop|start|end|special|next|page|cancell?ation|continuation)_token",
  ],
  [
    undefined,
    "(?:^|_)(?:max|min|num|total|input|output|prompt|completion|cached?|new|reasoning|budget)_(?:[a-z]+_)?tokens?",
  ],
  [
    undefined,
    "pull_secrets?|(?:cache|public|pub|publishable|host|idempotency|sort|partition|foreign|object|s3|project|issue)_?key",
  ],
  ["password", `pass(?:word|wd|phrase|code)s?|(?:^|_|${BEFORE_PASS})(?:pass|pwd?)$|(?:^|_)psk|${FOREIGN_PASSWORD}`],
  ["bare", `^(?:secret|token)s?$|${FOREIGN_SECRET}`],
  ["secret", `(?:secret|token)(?:s|value|key|string)?|(?:${BEFORE_KEY})_?keys?|masterauth`],
  ["likely", "._(?:key|pat|salt|pepper|auth|pin|otp|jwt)$|(?:^|_)cred(?:ential)?s?$"],
  ["weak", "keys?(?:_data|_\\d+)?$|(?:^|_)(?:o?auth(?:orization|entication)?|sig(?:nature)?|salt|pat|jwt|session)$"],
];
const PATTERNS = NAMES.map(([strength, source]) => ({ strength, pattern: new RegExp(`(?:${source})(?![a-z])`) }));

/** Last words that make it the name of something about a secret: `token_count`, `PASSWORD_FILE`, `secrets.ts`. */
const ABOUT_A_SECRET = new RegExp(
  `_(?:${`count limit budget usage used type kind file path dir name names stdin url uri endpoint id ids arn ref ttl
  expiry expires expiration at in lifetime timeout seconds length len size policy prefix header field label env var
  command cmd helper provider source store method mode format version enabled required error exception
  js jsx ts tsx mjs py go rs rb java json yaml yml toml md txt sh`.replace(/\s+/g, "|")})$`,
);

/** Names that are other words too: a test's result, a directory, a parser's token, an amount. */
function isOtherWord(name: string, before: string, after: string): boolean {
  if (/^pass$/i.test(name)) {
    if (/^\W{1,4}\d{1,3}\b/.test(after)) return true;
    return (
      !/^ ?=/.test(after) &&
      !(name !== "PASS" && /(?:^|[,{\n"'/]|\buser(?:name)?: ?\S+)\s*$/.test(before) && /^\\?["']?:/.test(after))
    );
  }
  if (/^(?:OLD)?PWD$/.test(name)) return !before.endsWith(";");
  if (/^token$/i.test(name)) return /(?:unexpected|syntax|illegal) $/i.test(before);
  if (/tokens$/i.test(name)) return /^\W{1,4}\d+k?\b/.test(after);
  return /session$/i.test(name) && !after.startsWith("=");
}

/** In prose, the word before is part of the name, as in "API key" and "cache key". */
const QUALIFIER = new RegExp(String.raw`\b(?:${BEFORE_KEY}|client|public|cache|host|idempotency) $`, "i");

export function strengthOf(name: string, before = "", after = ""): Strength | undefined {
  if (isOtherWord(name, before, after)) return undefined;
  const words = `${QUALIFIER.exec(before.slice(-14))?.[0] ?? ""}${name}`
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4")
    .toLowerCase()
    .replace(/[ ._-]+/g, "_")
    .replace(/^_|_$/g, "");
  if (ABOUT_A_SECRET.test(words)) return undefined;
  return PATTERNS.find(({ pattern }) => pattern.test(words))?.strength;
}
