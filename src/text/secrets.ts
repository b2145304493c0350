import { inert } from "./inert.ts";
import { isProseWord } from "./prose-words.ts";

export const MASK = "[redacted]";

/** A word in any case; or a pattern, where no word will do. */
type Cue = string | RegExp;

const anyOf = (...patterns: RegExp[]) => `(?:${patterns.map(({ source }) => source).join("|")})`;

const BEFORE_PASS = ["db", "pg", "sql", "redis", "smtp", "mail", "ftp", "admin", "user", "auth", "root"];
// Each look-behind stands after its word, where it costs nothing until the word is found.
const PASSWORD = anyOf(
  /pass(?:word|wd|phrase)/,
  /pwd(?<=(?:\w_|;)pwd)(?![a-z])/,
  new RegExp(`pass(?<=(?:${BEFORE_PASS.join("|")})_?pass)(?![a-z])`),
);
const PASSWORD_CUES = ["passw", "passp", "pwd", "_pass", ...BEFORE_PASS.map((word) => `${word}pass`)];
/** Endings that make a name one of something else: `tokenizer`, `token_count`, `secrets.ts`. */
const OTHER_THING = anyOf(
  /i[sz](?:er|ation)|ar[iy]/,
  /s?[_-]?(?:count|limit|budget|usage|type|file|path|name|stdin)\b/,
  /[\w-]{0,40}\.(?:[jt]sx?|py|go|rs|rb|json|ya?ml|toml):/,
);
const NAME = String.raw`(?:${PASSWORD}|secret|token(?<!unexpected token)|(?:api|access|private)[_-]?key)(?!${OTHER_THING})[\w.-]{0,40}`;
const NAME_CUES = [...PASSWORD_CUES, "secret", "token", "apikey", "sskey", "tekey", "_key", "-key"];
/** Names that mark a secret only when the value looks random. */
const WEAK_NAME = anyOf(/key(?<!(?:cache|public).?key)|sig(?:nature)?|auth(?:orization)?|credentials?/);
const WEAK_NAME_CUES = ["key", "sig", "auth"]
  .flatMap((name) => [..."\\\"' :="].map((next) => name + next))
  .concat("signatu", "authoriz", "credenti");
const RANDOM = String.raw`(?=[\w+/%-]{0,40}?[a-z\d]{16})(?=[\w+/%-]{0,64}\d)(?=[\w+/%-]{0,64}[a-z])[\w+/=%-]{20,}`;
const ASSIGN = `(?:["']? {0,20}(?::|=>)| {0,20}:?=) {0,20}b?`;
/** Where a token can begin: not inside a word, but also after a `\n` or a colour in JSON text, and a `%3D` in a URL. */
const START = String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|\[[\d;]{0,12}m|%[\dA-F]{2}))`;

/** Tokens that their providers made recognisable. */
const TOKENS = [
  /gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}/,
  /(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{8,}/,
  /sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{12,}|[\w-]{0,20}[A-Za-z0-9]{20}[\w-]*)/,
  /(?:[sr]k_(?:live|test)_|whsec_|npm_|hf_|gsk_|xai-|dop_v1_|shpat_|lin_api_)[A-Za-z0-9]{16,}[\w+/=-]*/,
  /(?:tvly-(?:dev-|prod-)?|pplx-|r8_|sbp_|ntn_|lsv2_(?:pt|sk)_)[A-Za-z0-9]{24}\w*/,
  /(?:GOCSPX-|dckr_pat_|glrt-|hvs\.|ATATT3|AGE-SECRET-KEY-)[\w=-]{20,}/,
  /frc_[\w-]{30,}/,
  /(?:AKIA|ASIA)[0-9A-Z]{16}\b/,
  /AIza[\w-]{30,}|ya29\.[\w-]{20,}|pypi-AgE[\w-]{20,}|SG\.[\w-]{16,64}\.[\w-]{16,}/,
  // A JSON Web Token, then a Discord bot token.
  /(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?/,
  /[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/,
];
const TOKEN_CUES: Cue[] = [
  ..."ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox xapp- sk- k_live_ k_test_ whsec_ npm_ hf_ gsk_ xai-".split(" "),
  ..."dop_v1_ shpat_ lin_api_ tvly- pplx- r8_ sbp_ ntn_ lsv2_ GOCSPX- dckr_pat_ glrt- hvs. ATATT3 AGE-SEC".split(" "),
  ..."frc_ AKIA ASIA AIza ya29. pypi- SG. eyJ".split(" "),
  /\.[\w-]{6}\.[\w-]{27}/,
];

const anyCase = (source: string) => new RegExp(source, "gi");

const QUOTE = String.raw`(?:\\?["'])?`;
/** A quote before a space, or before punctuation alone, closed some text and opens none. */
const NO_VALUE = String.raw`[,;:.)\]}]{0,8}(?:[\s"']|\\[nrt"]|$)`;
/** What follows `QUOTE`, and perhaps `user:`: all up to the closing quote, or else one word. */
const ARGUMENT = `(?!${NO_VALUE})${anyOf(
  /(?<='|'[\w.@+-]{0,100}:)[^\n']{1,200}(?=')/,
  /(?<="|"[\w.@+-]{0,100}:)(?:[^\n"\\]|\\[^\n"]){1,200}(?=\\?")/,
  /(?:[^\s"'\\`]|`(?![\s,.;:)]|$))+/,
)}`;
const CURL_LOGIN =
  /(?:-[fsSLkiIv]{0,6}[uU] ?|--(?:proxy-)?user[ =]?)(?:\\?["'])?(?:[\w.@+\\-]{0,100}:(?![\s"']|$)|(?=[\w-]{20,200}:))/;

/** The value of an option that is a secret only for some programs. The command may go on over escaped line ends. */
const afterCommand = (program: RegExp, option: RegExp) =>
  new RegExp(
    String.raw`(\b(?:${program.source}) (?:[^\n|;&]|(?<=\\)\n){0,200}?(?<=\s)${option.source}${QUOTE})${ARGUMENT}`,
    "g",
  );

/** An option that takes a secret in any program; but `--no-password` and `--with-token` take nothing. */
const SECRET_OPTION = String.raw`(?:(?<![\w-])--|(?<!\S)-)(?!(?:no|ask|with|prompt|show|skip|use)-)(?:[a-z\d]{1,20}[_.-]){0,4}${anyOf(
  /pass(?:word|wd|phrase)|(?:store|key)pass|(?<=--)pass/,
  /token|secret|(?:api|access|secret)[_-]?key/,
)}`;
const SECRET_OPTION_CUES = [..."-_."]
  .flatMap((before) => ["pass", "token", "secre"].map((word) => before + word))
  .concat("repass", "eypass", "apikey", "sskey", "i-key", "s-key", "i_key", "s_key");

/** netrc's words are parted by any white space, which inside JSON text is escaped. */
const GAP = String.raw`(?:\s|\\[nrt]){1,40}`;
const NETRC_FIELD = String.raw`${GAP}(?:login|user|account|port)${GAP}(?!(?:and|or)\s)[^\s\\]{1,200}`;
/** An entry has a login, before the password or after it, or else a host that no sentence would have. */
const NETRC = anyOf(
  new RegExp(String.raw`(?:machine${GAP}[^\s\\]{1,200}|default)(?:${NETRC_FIELD}){1,3}`),
  new RegExp(
    String.raw`machine${GAP}(?:[\w-]{1,63}\.[\w.:-]{1,200}|[\w-]{1,63}(?=${GAP}password${GAP}[^\s\\]{1,200}${GAP}login\s))`,
  ),
);

type Exception = (value: string, context: string) => boolean;
const isProse: Exception = (value, context) => context.endsWith(" ") && isProseWord(value);
/** As in "the --token check", or a usage line's "--api-key API_KEY". */
const isAboutOption: Exception = (value, context) =>
  isProse(value, context) ||
  /^the .* $/i.test(context) ||
  context.toUpperCase().replaceAll("-", "_") === `__${value.replace(/[\],]$/, "")} `;

/**
 * A pattern is tried only on text with one of its cues, so whatever it matches must hold one. Its first group is
 * context, which stays, and the rest is the secret. No pattern can backtrack further than a bounded repeat.
 */
const SECRETS: [cues: Cue[], pattern: RegExp, unless?: Exception][] = [
  // A key that was cut short has no END line.
  [["-BEGIN"], /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g],
  [["://"], /(:\/\/)(?!git@)[^\s/?#"'<>]{1,1024}(?=@)/g],
  // A password that holds a / ? or # unescaped; but digits there are a port.
  [["://"], /(:\/\/)[\w.-]{2,100}:(?!\d+[/?#])[^\s@"'<>]{1,200}(?<!\/)(?=@)/g],
  [["curl ", "curl.e"], afterCommand(/curl(?:\.exe)?/, CURL_LOGIN)],
  [["mysql", "mariadb"], afterCommand(/mysql\w{0,6}|mariadb(?:-\w{1,6})?/, /-p/)],
  [["sshpass"], new RegExp(String.raw`(\bsshpass (?:-v |-P \S{1,40} ){0,2}-p ?${QUOTE})${ARGUMENT}`, "g"), isProse],
  [["login"], afterCommand(/(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf) login/, /-p[ =]/), isProse],
  [["mongo"], afterCommand(/mongo(?:sh|dump|restore|export|import)?/, /-p (?!-|[\d.]{1,15}:\d)/), isProse],
  [["redis-cli", "valkey-c"], afterCommand(/(?:redis|valkey)-cli/, /-a /), isProse],
  [["sqlcmd", "zip -"], afterCommand(/sqlcmd|(?:un)?zip(?= -)/, /-P ?/), isProse],
  [["ldap"], afterCommand(/ldap(?:search|add|modify|delete|passwd|whoami)/, /-w /), isProse],
  [[" pass:"], afterCommand(/openssl/, /pass:/)],
  [["cookie"], /(\bcookie\\?["']?: ?\\?["']?[\w.-]{1,64}=)(?:[^\n"'\\]|\\[^"nrt])+/gi],
  [["authoriz"], /(authorization\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?(?:bearer|basic|token|bot) +)[\w.~+/=-]+/gi],
  [["bearer"], /(bearer +)(?=[\w.~+/-]{0,64}\d|[\w.~+/-]{20})[\w.~+/=-]{6,}/gi],
  [TOKEN_CUES, new RegExp(`()${START}${anyOf(...TOKENS)}`, "g")],
  [["hooks.slack"], /(hooks\.slack\.com\/(?:services|workflows|triggers|commands|actions)\/)[\w/-]+/g],
  [["webhooks/"], /(discord(?:app)?\.com\/api\/webhooks\/\d{1,22}\/)[\w-]+/g],
  [["telegram"], /(api\.telegram\.org\/bot\d{1,16}:)[\w-]+/g],
  // name="value" and "name": "value", also where the whole stands inside a JSON string.
  [NAME_CUES, anyCase(String.raw`(${NAME}\\?["']? ?[:=] ?\\")(?:[^"\\\n]|\\[^"])+`)],
  [NAME_CUES, anyCase(String.raw`(${NAME}${ASSIGN}")(?:[^"\\\n]|\\.)+`)],
  [[...NAME_CUES, "identified by"], anyCase(String.raw`(${NAME}${ASSIGN}'|(?:password|identified by) '(?=\S))[^'\n]+`)],
  [NAME_CUES, anyCase(String.raw`(--password "|<${NAME}>(?=[^<\s]{1,200}<\/))[^"<\n]+`)],
  // name=value; but max_tokens=4096 is a setting.
  [
    NAME_CUES,
    anyCase(
      String.raw`(${NAME}=)(?!=|b["'])(?!(?<=tokens=)\d+k?\b)(?:[^\s"'\\&\x60]|\x60(?![\s,.;:)]|$)|\\[^"nrt]|&(?!\w{1,40}=|&))+`,
    ),
  ],
  // "name: value" and "--name value" are also prose, so the value must mix letters and digits.
  [
    NAME_CUES,
    anyCase(
      String.raw`(${NAME}(?<![ -]tokens)(?:: {0,20}| {1,20}= {1,20})|--[\w-]{0,30}${NAME}(?<![ -]tokens) ["']?)(?=[^\s"']{0,64}\d)(?=[^\s"']{0,64}[a-z])[^\s"'\\]{6,}`,
    ),
  ],
  [["passw"], new RegExp(`(${START}${NETRC}${GAP}password${GAP}${QUOTE})${ARGUMENT}`, "g"), isProse],
  // Any other value of such an option, also in a list of arguments. `id=…` names a secret of Docker's.
  [
    SECRET_OPTION_CUES,
    anyCase(
      String.raw`((?:(?<![\w./-])the )?${SECRET_OPTION}(?: {1,20}(?:\\\n\s{0,40})?(?![<>|&;(\[{#:=]|--?[a-z]|id=)${QUOTE}|\\?["'], ?\\?["'](?!--?[a-z])))${ARGUMENT}`,
    ),
    isAboutOption,
  ],
  // A line of a config file is no prose, and nor is a number.
  [
    PASSWORD_CUES,
    anyCase(String.raw`((?<=^|\n)[ \t-]{0,40}[\w.]{0,40}${PASSWORD}(?::| {1,20}=) {1,20})[^\s"'\\]+(?=\r?\n|$)`),
  ],
  [PASSWORD_CUES, anyCase(String.raw`(${PASSWORD}["']?: ?)\d{4,}\b`)],
  [
    [...NAME_CUES, ...WEAK_NAME_CUES],
    anyCase(
      String.raw`(${WEAK_NAME}\\?["']? ?[:=] ?\\?["']?(?:apikey )?|(?:${NAME}|api key)(?: provided:| is)? )${RANDOM}`,
    ),
  ],
];

/** A variable, a placeholder, a switch, or a parser's "bad token: '<'" tells what went wrong and gives nothing away. */
const HARMLESS =
  /^(?:\$[A-Z_][A-Z0-9_]*|\$\{\w+\}|\$[{(][{\w]*|true|false|null|None|undefined|token|expired|missing|required|<[a-z_-]+>?|[.*]+|\W)$/;

const sourceOf = (cue: Cue) => (typeof cue === "string" ? cue.replace(/[.\\]/g, "\\$&") : cue.source);
const finderOf = (cues: Cue[]) => new RegExp([...new Set(cues.map(sourceOf))].join("|"), "i");
const ANY_CUE = finderOf(SECRETS.flatMap(([cues]) => cues));
const CUES = SECRETS.map(([cues]) => finderOf(cues));

/** Replaces credentials with `[redacted]`. Masking twice changes nothing more. */
export function mask(text: string): string {
  if (!text.includes("\x1b")) return maskPlain(text);
  // Colours can stand inside a secret or its name, and are dropped before the text is shown.
  const shown = inert(text);
  const masked = maskPlain(shown);
  return masked === shown ? maskPlain(text) : masked;
}

function maskPlain(text: string): string {
  if (!ANY_CUE.test(text)) return text;
  return SECRETS.reduce((masked, [, pattern, unless], index) => {
    if (!CUES[index]?.test(text)) return masked;
    return masked.replace(pattern, (match, context: string) => {
      const value = match.slice(context.length);
      return HARMLESS.test(value) || unless?.(value, context) ? match : context + MASK;
    });
  }, text);
}
