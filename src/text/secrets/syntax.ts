// The ways in which a name leads to its value. Any name that suggests a secret goes with any of them.
import type { Strength } from "./names.ts";
import { QUOTE, type Test } from "./values.ts";

/** How far a syntax can be trusted, as what it asks of the value after a name of each strength. */
export const TRUST = {
  /** It is only ever an assignment. */
  sure: { password: "any", secret: "any", bare: "any", likely: "noName", weak: "random" },
  /** It could be a sentence, but one that ends with this word. */
  fair: { password: "noProse", secret: "noProse", bare: "noName", likely: "noName", weak: "random" },
  /** It is as often a sentence. */
  slight: { password: "noWord", secret: "noWord", bare: "noName", likely: "noName", weak: "random" },
  /** The value merely follows. */
  least: { password: "noName", secret: "noName", bare: "noName", likely: "random", weak: "never" },
} satisfies Record<string, Record<Strength, Test>>;

export interface Syntax {
  /** With § in place of the secret. */
  example: string;
  /** What stands between the name and the value. No repeat in it is unbounded. */
  between: string;
  /** What must stand before the name, and after the value. */
  before?: RegExp;
  after?: RegExp;
  trust: keyof typeof TRUST;
}

const { raw } = String;

/** What closes a name: a quote, a subscript, or emphasis in Markdown or HTML. */
const CLOSE = raw`${QUOTE}?(?:\[\d{0,4}\]|[\]*]{0,2}|</\w{1,6}>)`;
const SPACE = raw`[ \t\u00a0]{0,40}`;
const LINE_END = raw`(?:\r?\n|(?:\\r)?\\{1,4}n)`;
const TYPE = raw`(?:\??: ?[\w&][\w.<>[\]|&' ]{0,40}?| (?:As )?(?:string|String|str|text|TEXT))`;
const EQUALS = raw`(?:=>|[!=]==?|(?:[:?+]|\|\||\?\?)?=|<-)`;
const COLON = raw`(?: \(\w{1,20}\))?${SPACE}[:：＝](?:\*{1,2}|</\w{1,6}>)?${SPACE}`;
const OPENS = raw`(?=[bru]?${QUOTE}|[“‘«「]|&quot;)`;
/** A list, or a call that only wraps a literal, such as `SecretStr(`. */
const WRAPPER = raw`(?:\[\s{0,40}|(?:new )?(?:Sec(?:ret|ure)\w{0,8}(?:::new|::from)?|String(?:::from)?|Some|Buffer\.from|\[\]byte)\(|@)?`;
const IS = raw`(?:is|was|are|be|been|has|should|must|to|as|of|now|still|just|actually|(?:re)?set|changed|rotated|updated|tried|ist|lautet|est|es|è|é|это|provided|[-=]>|[—–→-])`;
const WHOSE = raw` (?:for|of|on|to|in|from|I|we|you|that)(?: [^\s,;]{1,40}){1,5}?`;

const STARTS_LINE = /(?:^|\n|\\n)[ \t>*#-]*(?:export )?$/;
const ENDS_LINE = /^,?(?:[ \t]*(?:$|[\r\n]|\\[rn])| +#|")/;
const ENDS_CLAUSE = /^(?:["'`”*]*(?:$|[\r\n,;)}，。]|\\[rn]|[.!](?:\s|$))| (?:and|but|for|on|in|so|\(|[—–-] ))/;

/** Each that fits is tried, until one finds a secret. */
export const SYNTAXES: Syntax[] = [
  { example: "DB_PASSWORD=§ ./run", between: raw`=(?![=>])(?:\\\n\s{0,40})?`, trust: "sure" },
  {
    example: 'password: str = "§"',
    between: `(?:${CLOSE}|&quot;)(?:${TYPE}?${SPACE}${EQUALS}${SPACE}|${COLON})${WRAPPER}${OPENS}`,
    trust: "sure",
  },
  {
    example: 'process.env.TOKEN || "§"',
    between: raw`${CLOSE}(?:\)? (?:\|\||\?\?|\?:)|\) or) ${OPENS}`,
    trust: "sure",
  },
  { example: `\${DB_PASSWORD:-§}`, between: ":[-=]", before: /\$\{$/, trust: "sure" },
  {
    example: 'db.setPassword("§")',
    between: raw`(?<=(?:set|with|\.)\w{1,30})(?<!(?:get|read|load|find|has|fetch)\w{1,30})\(${OPENS}`,
    trust: "sure",
  },
  {
    example: 'headers.set("X-Api-Key", "§")',
    between: `${QUOTE}, ?(?:default=)?${OPENS}`,
    before: /(?:set|put|add|env|get|define|default|header|property)\w*\(\\*["']$/i,
    trust: "sure",
  },
  {
    example: "ENV DB_PASSWORD §",
    between: " {1,20}",
    before:
      /(?:\b(?:ENV|ARG|setx|setenv|SetEnv)|#define|\bset -\w+|\b(?:config|configure|CONFIG) (?:set|SET)|git config(?: --\w+)?) (?:\S*:)?$/,
    trust: "sure",
  },
  {
    example: 'getByLabel("Password").fill("§")',
    between: raw`(?:${QUOTE}\]?${QUOTE}?\)\.(?:fill|type|send_?[kK]eys)\(|:?${QUOTE}[\s{;]{1,9}send )${OPENS}`,
    trust: "sure",
  },
  {
    example: '"password": {"value": "§"}',
    between: raw`${CLOSE}(?: ?[:=][\s{]{1,40}| (?=value=))${QUOTE}?(?:value|default)${QUOTE}? ?[:=] ?`,
    trust: "sure",
  },
  { example: "requirepass §", between: "(?<=requirepass|masterauth) ", trust: "fair" },
  {
    example: '{"name":"DB_PASSWORD","value":"§"}',
    between: raw`(?=${QUOTE}|[,<\r\n]|\\n| --?[a-z])(?:</name>)?(?:(?![Nn]ame\b|[Kk]ey\b)[^}]){0,100}?(?:(?:\b|Parameter|\\n)(?:[Vv]alue|default)${QUOTE}?(?: {0,20}[:=] {0,20}|>)|--value )`,
    before: /(?:name|key|variable|type)\W{1,12}(?:[\w/-]*\/)?$/i,
    trust: "sure",
  },
  { example: "<key>API_TOKEN</key><string>§</string>", between: raw`</key>\s{0,40}<string>`, trust: "sure" },
  {
    example: '<property name="password">§</property>',
    between: raw`${QUOTE}?(?: [\w:]{1,20}=[^<>\n]{1,200})?>\s{0,40}(?:<!\[CDATA\[)?`,
    before: /<(?:\w+:)?$|(?:name|key)=\\?["']$/,
    after: /^(?:\]\]>)?\s*<\//,
    trust: "sure",
  },
  { example: "password: >-\n  §", between: raw`: [|>][+-]?${LINE_END} {1,40}`, trust: "sure" },
  {
    example: "password:\n  §",
    between: raw`${CLOSE}${COLON}${LINE_END}[ \t]{1,40}(?:- )?`,
    after: ENDS_LINE,
    trust: "fair",
  },
  {
    example: "db:\n  password: §\n",
    between: raw`(?<!\b(?:secret|token)s?)(?:: | {1,20}\??= )${SPACE}`,
    before: STARTS_LINE,
    after: ENDS_LINE,
    trust: "sure",
  },
  {
    example: "**Password:** §",
    between: `${CLOSE}(?:${COLON}|${SPACE}[:?]?=${SPACE})`,
    after: ENDS_CLAUSE,
    trust: "fair",
  },
  {
    example: "the password is §.",
    between: raw`(?<=word|WORD|phrase|code|wort)${CLOSE}(?:${WHOSE})? (?:is|was|ist):? `,
    after: ENDS_CLAUSE,
    trust: "fair",
  },
  {
    example: 'logged in with password "§"',
    between: raw`(?<=[Pp]assword|PASSWORD|phrase)(?:(?: ${IS}){1,4} (?=${QUOTE})| (?=\\?["']))`,
    trust: "fair",
  },
  {
    example: "token: § was refused",
    between: raw`${CLOSE}(?:${COLON}|${SPACE}${EQUALS}${SPACE}|%3[Dd]|${SPACE}[是为為は는은]${SPACE})`,
    trust: "slight",
  },
  {
    example: "Your new token is:\n\n§",
    between: raw`${CLOSE}(?: is)?:\s{1,40}(?:\x60{3}\w{0,9}\s{1,9})?`,
    after: ENDS_LINE,
    trust: "least",
  },
  {
    example: "| password | § |",
    between: raw`${CLOSE}${SPACE}(?:[|│]|<td>|\.{3,40})${SPACE}`,
    after: /^[`*]* *(?:[|│<\r\n]|$)/,
    trust: "slight",
  },
  { example: "changed the password to § today", between: `${CLOSE}(?:(?: ${IS}){1,4}|['’]s| API):? `, trust: "slight" },
  { example: "the token `§` is rejected", between: raw`${CLOSE},?[ \t\u00a0]{1,40}[(*]{0,2}`, trust: "least" },
  {
    example: "the password for staging is §",
    between: raw`${CLOSE}${WHOSE}(?: is| was|:) `,
    trust: "least",
  },
];
