// Secrets that are known by their own shape, or by their place in an address or a command.

import { NAME_STEM, strengthOf } from "./names.ts";
import { isProseWord } from "./prose-words.ts";
import { isCommitHash, QUOTE, TESTS, type Value } from "./values.ts";

export interface Shape {
  /** With § in place of the secret, or else the secret itself. */
  example: string;
  /** Its group named `secret` is one. Without that group, the secret is the value that follows the match. */
  pattern: RegExp;
  /** By default, anything but a placeholder is a secret. */
  when?: (value: Value, match: RegExpExecArray) => boolean;
}

const { raw } = String;
const anyOf = (...patterns: RegExp[]) => `(?:${patterns.map(({ source }) => source).join("|")})`;

/** Where a token can begin: not inside a word, but also after a `\n` or a colour in JSON text, and a `%3D` in a URL. */
const START = raw`(?<![A-Za-z0-9](?<!\\[nrt]|\[[\d;]{0,12}m|%[\dA-F]{2}))`;

/** Tokens that their providers made recognisable: how each begins, and how it goes on. */
const TOKENS: [start: string, rest: RegExp][] = [
  ["gh[pousr]_", /[A-Za-z0-9]{16,}/],
  ["github_pat_|glpat-", /[\w-]{16,}/],
  [raw`xox[a-z](?:\.xox[a-z])?-|xapp-`, /[\w-]{8,}/],
  ["sk-", /(?:ant|proj|or|svcacct|admin)-[\w-]{12,}|[\w-]{0,20}[A-Za-z0-9]{20}[\w-]*/],
  ["[sr]k_(?:live|test)_|whsec_|npm_|hf_|gsk_|xai-|dop_v1_|shpat_|lin_api_", /[A-Za-z0-9]{16}[\w+/=-]*/],
  ["tvly-(?:dev-|prod-)?|pplx-|r8_|sbp_|ntn_|glsa_|lsv2_(?:pt|sk)_", /[A-Za-z0-9]{24}\w*/],
  [raw`GOCSPX-|dckr_pat_|glrt-|hvs\.|ATATT3|AGE-SECRET-KEY-|ya29\.`, /[\w=-]{20,}/],
  ["pypi-", /AgE[\w-]{20,}/],
  ["frc_|AIza", /[\w-]{30,}/],
  ["AKIA|ASIA", /[0-9A-Z]{16}\b/],
  [raw`SG\.`, /[\w-]{16,64}\.[\w-]{16,}/],
  ["eyJ", /(?<![_-]eyJ)[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?/],
];

const isNoProse = (value: Value, [context]: RegExpExecArray) =>
  TESTS.any(value) && (value.isQuoted || !context.endsWith(" ") || !isProseWord(value.text));

/** The value of an option that is a secret only for some programs. The command may go on over escaped line ends. */
const option = (example: string, program: string, flag: RegExp): Shape => ({
  example,
  pattern: new RegExp(raw`\b(?:${program})(?= )(?:[^\n|;&]|(?<=\\)\n){0,200}?(?<=\s)(?:${flag.source})`, "g"),
  when: isNoProse,
});

const USER = raw`${QUOTE}?[\w.@+\\-]{0,100}`;
const CURL_LOGIN = new RegExp(
  raw`(?:-[fsSLkiIv]{0,6}[uU] ?|--(?:proxy-)?user[ =]?)(?:${USER}:(?![\s"']|$)|(?=${QUOTE}?[\w-]{20,200}:))`,
);

/** Commands that read a secret on standard input, and files that hold one. */
const TAKES_SECRET = anyOf(
  /--(?:password|passphrase|token)-(?:stdin|fd)|--with-token|sudo -k?S\b|\b(?:ch)?passwd\b/,
  /\bsecrets? (?:set|put|create|versions add)|\benv add| login(?![\w.])/,
);

/** An option that takes a secret in any program; but `--no-password` and `--with-token` take nothing. */
const SECRET_OPTION = raw`(?:(?<![\w-])--|(?<!\S)-)(?!(?:no|ask|with|prompt|show|skip|use)-)(?:[a-z\d]{1,20}[_.-]){0,4}${anyOf(
  /pass(?:word|wd|phrase)|(?:store|key)pass|(?<=--)pass/,
  /token|otp|secret(?:-string)?|(?:api|access|secret)[_-]?key/,
)}`;

/** As in "the --token check", or a usage line's "--api-key API_KEY". */
const isAboutOption = ({ text }: Value, context: string) =>
  /^the .* $/i.test(context) || context.toUpperCase().replaceAll("-", "_") === `__${text} `;

/** netrc's words are parted by any white space, which inside JSON text is escaped. */
const GAP = raw`(?:\s|\\[nrt]){1,40}`;
const NETRC_FIELD = raw`${GAP}(?:login|user|account|port)${GAP}(?!(?:and|or)\s)[^\s\\]{1,200}`;
/** An entry has a login, before the password or after it, or else a host that no sentence would have. */
const NETRC = anyOf(
  new RegExp(raw`(?:machine${GAP}[^\s\\]{1,200}|default)(?:${NETRC_FIELD}){1,3}`),
  new RegExp(
    raw`machine${GAP}(?:[\w-]{1,63}\.[\w.:-]{1,200}|[\w-]{1,63}(?=${GAP}password${GAP}[^\s\\]{1,200}${GAP}login\s))`,
  ),
);

const isNamedSecret = (name = "") => /password|secret|bare/.test(strengthOf(name) ?? "");

const PROVIDERS: Shape[] = [
  {
    example: `ghp_${"x1".repeat(18)}`,
    pattern: new RegExp(
      `${START}(?<secret>${TOKENS.map(([start, rest]) => `(?:${start})${anyOf(rest)}`).join("|")})`,
      "g",
    ),
  },
  {
    example: `M${"x1".repeat(12)}.abc123.${"x1".repeat(14)}`,
    pattern: new RegExp(raw`${START}(?<secret>[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,})`, "g"),
  },
  { example: "app:$2b$12$§", pattern: /\$(?:2[aby]\$\d\d|apr1|6)\$(?<secret>[\w./$]{20,})/g },
];

const ADDRESSES: Shape[] = [
  { example: "https://§@host/x", pattern: /:\/\/(?!git@)(?<secret>[^\s/?#"'<>]{1,1024})(?=@)/g },
  {
    example: "postgres://§@db/x",
    // The password holds a / ? or # unescaped; but digits there are a port.
    pattern: /:\/\/(?<secret>[\w.-]{2,100}:(?!\d+[/?#])[^\s@"'<>]{1,200})(?<!\/)(?=@)/g,
  },
  {
    example: "app:§@tcp(db:3306)/prod",
    pattern:
      /:(?<=(?<![\w/.:-])(?!mailto|npm|jsr|docker)\w[\w.-]{0,64}:)(?<secret>[^\s"'/:][^\s"':]{0,100})@(?!sha\d)(?=(?:tcp|unix)\(|\(|[a-z][\w.-]{0,100}(?::\d|\/)|\d+\.\d+\.\d+\.\d)/g,
  },
  {
    example: "sqlplus app/§@prod",
    pattern: /(?:sqlplus (?:-\w )?|:thin:)\w{1,64}\/(?<secret>\S{1,100}(?=@)|[^\s@]{1,100})/g,
  },
  {
    example: "https://hooks.slack.com/services/§",
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers|commands|actions)\/|discord(?:app)?\.com\/api\/webhooks\/\d{1,22}\/|api\.telegram\.org\/bot\d{1,16}:)(?<secret>(?<=:)[\w-]+|[\w/-]+)/g,
  },
  { example: "db:5432:prod:app:§", pattern: /:(?:[56]43\d|\*):[\w*-]{1,64}:[a-z*][\w-]{0,64}:(?=\S)/g },
];

const COMMANDS: Shape[] = [
  option("curl -u admin:§ https://x", raw`curl(?:\.exe)?`, CURL_LOGIN),
  option("http -a me:§ x.test", "https?(?= -)|xh(?= -)", new RegExp(`(?:-a|--auth)[ =]${USER}:`)),
  option("mysql -u root -p§ shop", raw`mysql\w{0,6}|mariadb(?:-\w{1,6})?|7za?|unrar`, /-p/),
  option(
    "docker login -u me -p §",
    "login(?<=(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf) login)",
    /-p[ =]/,
  ),
  option(
    "mongosh -u me -p § db",
    "mongo(?:sh|dump|restore|export|import)?|cqlsh|useradd|usermod",
    /-p (?!-|[\d.]{1,15}:\d)/,
  ),
  option("redis-cli -a § ping", "(?:redis|valkey)-cli", /-a /),
  option("sqlcmd -U sa -P §", "sqlcmd|mosquitto_[ps]ub|ipmitool|(?:un)?zip(?= -)", /-P ?/),
  option("ldapsearch -D cn=me -w §", "ldap(?:search|add|modify|delete|passwd|whoami)", /-w /),
  option("openssl rsa -passin pass:§", "openssl", /pass:|-k /),
  option("twine upload -p §", "twine upload", /-p /),
  option("security add-generic-password -w §", "add-(?:generic|internet)-password", /-w /),
  option("lftp -u me,§ host", "lftp", /-u \w{1,64},/),
  option("ssh-keygen -N §", "ssh-keygen", /-[NP] /),
  option("smbclient //h/s -U me%§", "smbclient|rpcclient", new RegExp(`-U ?${USER}%`)),
  option("gh secret set NAME --body §", "secrets? set", /(?:--body|-b|--value)[ =]/),
  {
    example: "kubectl create secret generic db --from-literal=url=§",
    pattern: /--from-literal(?<=create secret [^|;&]{0,400})[ =]["']?[\w.-]{1,64}=/g,
  },
  { example: "sshpass -p § ssh host", pattern: /\bsshpass (?:-v |-P \S{1,40} ){0,2}-p ?/g, when: isNoProse },
  {
    example: "htpasswd -b users me §",
    pattern:
      /(?:htpasswd -(?=\w{0,4}b)(?:\w{0,4}n\w{0,4}|\w{1,5} \S{1,200}) \S{1,64}|(?:rabbitmqctl (?:add_user|change_password)|wpa_passphrase) \S{1,64}|ConvertTo-SecureString(?: -String)?) (?!-)/g,
    when: isNoProse,
  },
];

const WITH_A_NAME: Shape[] = [
  {
    example: ["-----BEGIN PRIVATE", "KEY-----\nabc"].join(" "),
    // A key that was cut short has no END line.
    pattern: /(?<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$))/g,
  },
  {
    example: "Authorization: Basic §",
    pattern:
      /authorization\\?["']?\]?\s{0,3}[:=,]\s{0,3}\\?["']?(?:bearer|basic|token|bot|api-?key) {1,9}(?<secret>[\w.~+/=:|-]+)/gi,
  },
  {
    example: "cli --client-secret §",
    // Also in a list of arguments. `id=…` names a secret of Docker's.
    pattern: new RegExp(
      raw`(?:(?<![\w./-])the )?${SECRET_OPTION}(?: {1,20}(?:\\\n\s{0,40})?(?![<>|&;(\[{#:=]|--?[a-z]|id=)|${QUOTE}, ?(?=${QUOTE}(?!--?[a-z])))`,
      "gi",
    ),
    when: (value, match) => isNoProse(value, match) && (TESTS.noWord(value) || !isAboutOption(value, match[0])),
  },
  {
    example: "machine h login u password §",
    pattern: new RegExp(`${START}${NETRC}${GAP}password${GAP}`, "g"),
    when: isNoProse,
  },
  {
    example: "ALTER USER app PASSWORD '§'",
    pattern: /(?:password[ (](?=')|identified (?:with \w{1,40} )?by (?=\\?["']))/gi,
  },
  {
    example: 'get(url, auth=("admin", "§"))',
    pattern: new RegExp(
      raw`(?:auth ?= ?|(?:Basic|Digest)_?Auth|basic_auth|\.login|Credentials?)\(${QUOTE}[^\s"'\\]{1,100}${QUOTE}, ?(?=${QUOTE})`,
      "g",
    ),
  },
  {
    example: '{"value":"§","name":"DB_PASSWORD"}',
    pattern: new RegExp(
      raw`value(?<=[{-]\s{0,40}${QUOTE}?value)${QUOTE}?: ?(?=[^\n{}]{1,400}?[,\n]\s{0,40}${QUOTE}?(?:name|key)${QUOTE}?: ?${QUOTE}?(?<name>[\w.-]{1,64}))`,
      "gi",
    ),
    when: (value, { groups }) => isNamedSecret(groups?.name) && TESTS.any(value),
  },
  {
    example: "kind: Secret\ndata:\n  url: §",
    pattern:
      /\n(?<=\n {0,8}(?:data|stringData):\r?\n(?: {2}[^\n]{1,2000}\n){0,20}) {2,12}[\w.-]{1,64}: (?<!\n {0,12}(?:name|namespace|type|kind): )/g,
  },
  {
    example: "tried § as the password",
    pattern:
      /(?: (?:as|is|was|for|into) (?:the|my|a|our)(?: \w{1,20})? (?:password|passphrase|token|API key)\b)(?<=(?<![^\s"'`])(?<secret>[^\s"'`]{6,100})["'`]? \w{2,4} (?:the|my|a|our) [\w ]{1,32})/g,
    when: (value) => TESTS.noName(value) && !isCommitHash(value.text),
  },
  {
    example: "INSERT INTO users (name, password) VALUES ('a', '§')",
    pattern: /, ?password\) VALUES ?\([^()\n]{1,200}, ?(?='[^']{1,100}'\))/gi,
  },
  {
    example: 'jwt.sign(payload, "§")',
    pattern: /jwt\.(?:sign|verify|encode|decode)\((?:\w{1,40}|\{[^{}]{0,200}\}), ?(?=\\?["'])/gi,
  },
  { example: "AUTH default §", pattern: /\bAUTH (?:[a-z]{1,20} )?/g, when: TESTS.noName },
];

const OTHERS: Shape[] = [
  {
    example: "STRIPE_SK=§",
    // A variable of any name, unless that says what else it is.
    pattern:
      /=(?<=\b[A-Z][A-Z\d_]{2,64}=)(?<!(?:ID|SHA\d{0,3}|HASH|DIGEST|SUM|REF|TAG|NAME|DIR|PATH|URL|VERSION|PUB\w{0,12})=)/g,
    when: (value) => /^(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{24,}$/.test(value.text) && TESTS.random(value),
  },
  { example: "net user admin § /add", pattern: /\b(?:net user|secrets? set) \w{1,64} (?![/-])/g, when: TESTS.noWord },
  {
    example: 'getConnection(url, "root", "§")',
    pattern: /getConnection\([^,\n]{1,200}, ?\\?"\w{1,64}\\?", ?(?=\\?")/g,
  },
  {
    example: "Cookie: sid=§",
    pattern: /\bcookie\\?["']?: ?\\?["']?[\w.-]{1,64}=(?<secret>(?:[^\n"'\\]|\\[^"nrt]){1,8192})/gi,
  },
  { example: "sent bearer §", pattern: /bearer {1,9}(?=[\w.~+/-]{0,64}\d|[\w.~+/-]{20})(?<secret>[\w.~+/=-]{6,})/gi },
  { example: "vault login §", pattern: /\bvault login /g, when: TESTS.noName },
  {
    example: "the login is admin / §",
    // Without spaces, a slash is more often a path's.
    pattern:
      /(?:creds|credentials|auth(?:enticated)?|\blog(?:ged )?in)(?:[:=] ?|(?:(?: [a-z]{1,12}){0,2}? (?:is|are|was|were|with|using|as))? )`?[\w.@-]{1,64}(?::| \/ |(?<=cred\w{1,8}\W{1,2}\w{1,64}|admin|root)\/)/gi,
    when: TESTS.noName,
  },
  {
    example: "echo § | docker login --password-stdin",
    pattern: new RegExp(
      raw`\b(?:echo(?: -[ne]{1,2})?|printf(?: ${QUOTE}?%s(?:\\{1,2}n)?${QUOTE}?)?) (?:(?=\S{1,100} ?\| ?(?:sudo )?chpasswd)${USER}:|(?!\S{1,100} ?\| ?(?:sudo )?chpasswd)(?!-[ne]|${QUOTE}?%s))` +
        raw`(?=(?:(?!echo |printf )[^\n|;&>]){1,2000}(?:\|[^\n|;&]{0,200}?${TAKES_SECRET}|>>? ?\S{0,100}(?:token|secret|password|pass|[._-]key)(?:\.txt)?(?![\w./-])))`,
      "g",
    ),
  },
  { example: "gh auth login --with-token <<< §", pattern: new RegExp(raw`${TAKES_SECRET}[^\n|;&<]{0,200}<<< ?`, "g") },
  {
    example: "docker login --password-stdin <<EOF\n§\nEOF",
    pattern: new RegExp(
      raw`(?:${TAKES_SECRET}[^\n<]{0,200}<<[^\n<]{1,40}|<<[^\n<]{1,200}${TAKES_SECRET}[^\n]{0,200})\n(?=\S{1,2000}\n)`,
      "g",
    ),
  },
];

export const NAME_KEYWORD = new RegExp(String.raw`${NAME_STEM.source}|identified|\.login`, "i");

/**
 * Most text has no secret, so a group is tried only if its keyword is found. Every match must hold that keyword. No
 * pattern can backtrack further than a bounded repeat, and a repeated group may match a text in only one way.
 */
export const SHAPES: [keyword: RegExp, shapes: Shape[]][] = [
  [
    new RegExp(raw`[_.-](?<=${TOKENS.map(([start]) => start).join("|")})|A[IKST][zIA]|eyJ|\.[\w-]{27}|\$[26a]`),
    PROVIDERS,
  ],
  [/@|\.(?:com|org)\/|:[56*]/, ADDRESSES],
  [/[ \n]-|rabbitmqctl|wpa_|-Secure/, COMMANDS],
  [NAME_KEYWORD, WITH_A_NAME],
  [
    /[Cc]ookie|COOKIE|[Bb]earer|BEARER|[Cc]red|CRED|[Aa]uth|AUTH|[Ll]og(?:ged )?in|LOGIN|echo |printf |<<|[A-Z]=|net user|secrets? set|getConn/,
    OTHERS,
  ],
];
