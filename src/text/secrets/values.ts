import { isProseWord } from "./prose-words.ts";

export const MASK = "[redacted]";

/** A quote, also as it stands inside JSON text that is itself inside JSON text. */
export const QUOTE = String.raw`(?:\\{0,7}["'\x60])`;

/** Where a secret may stand in a text. */
export interface Value {
  start: number;
  end: number;
  text: string;
  isQuoted: boolean;
}

/** A quote before a space, or before punctuation alone, closed some text and opens none. */
const OPENING = new RegExp(
  String.raw`(?:"""|'''|[bru]?${QUOTE}|&quot;|[“‘«「])(?![,;:.)\]}]{0,8}(?:[\s"'\x60]|\\[nrt"]|$))`,
  "y",
);
/** What stands inside each kind of quote. One that was cut short ends with its line. */
const INSIDE: Record<string, RegExp> = {
  '"': /[^"\\\n]*(?:\\.[^"\\\n]*)*/y,
  "'": /(?:[^'\\\n]|\\(?!\\*'))*/y,
  "`": /[^`\n]*/y,
  ";": /[^&\n]*/y,
};
const INSIDE_ESCAPED = /(?:[^"\\\n]|\\{1,7}[^"\\])*/y;
const INSIDE_CURLY = /[^“”‘’«»「」\n]*/y;

/** A value without quotes ends at white space, or where the next setting or command begins. */
const BARE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal colour ends a value
  /(?:[^\s\x1b"'\\`&;,%<\]，。、；）]|`(?![\s,.;:)*]|$)|\\(?![\\"'nrt\n])|[&;,](?![\w.-]{1,40}(?: \w{1,20})?=|&)|%(?!26)|<(?!\/[\w:.-]{1,64}>|br)|\](?!\]>))+/y;
const CLOSING_MARKS = ".,;:)]}";

/** Longer values are judged by their start, and read to their end only once they are known to be secrets. */
export const JUDGED = 100;

function lengthAt(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex - at : 0;
}

/** The value that starts here: all up to the closing quote, or else one word. */
export function valueAt(text: string, at: number, isWhole = false): Value | undefined {
  const opening = text.slice(at, at + lengthAt(OPENING, text, at));
  const start = at + opening.length;
  const quoted = opening.endsWith('\\"') ? INSIDE_ESCAPED : (INSIDE[opening.slice(-1)] ?? INSIDE_CURLY);
  const rest = text.slice(start, isWhole ? start + 2 ** 20 : start + JUDGED);
  if (!opening && /^(?:[bru]?["']|`)/.test(rest)) return undefined;
  let length = lengthAt(opening ? quoted : BARE, rest, 0);
  const isElided = rest.startsWith("...", length - 3);
  while (!opening && !isElided && length > 0 && CLOSING_MARKS.includes(rest[length - 1] as string)) length--;
  return length === 0
    ? undefined
    : { start, end: start + length, text: rest.slice(0, length), isQuoted: opening !== "" };
}

/** These tell what went wrong and give nothing away. */
const PLACEHOLDERS = [
  // Variables and templates.
  /^(?:\$[A-Z_][A-Z0-9_]*|\$[a-z_]*(?:pass|token|secret|key)[a-z_]*|\$env:\w+|\$\d|%\w+%|%s|\{\w*\}?)$|^(?:[$#]\{|\$\(|\{\{|<%)/,
  // A parser's or a model's tokens, and what stands in for a value.
  /^(?:<[/|]?[a-zA-Z_ -]+\|?>?|\[[A-Za-z_ ]+\]?|[.*•…xX]{3,}|[^\w\u00c0-\u1fff\u3040-\ud7ff]{1,3}|[\w-]{0,12}(?:\.\.\.|…|\*{3,}))$/,
  /^(?:your|YOUR)[_ -][A-Za-z_ -]+$|^token$/,
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|expired|missing|required|optional|empty|unset|invalid|redacted)$/i,
  /^(?:incorrect|wrong|denied|unknown|ok|read|write|read-only|inherit)$/i,
  /^(?:str|string|int|number|bool|boolean|bytes|text|any|SecretStr)$/i,
];

const isPlaceholder = (value: string): boolean => PLACEHOLDERS.some((pattern) => pattern.test(value));

/** Code that fetches a value: `getToken(user)`, `os.environ[`, `args.password`. */
const CODE =
  /^(?:[A-Za-z_$]+(?:(?:\.|::|->)[A-Za-z_]+)+[([]|[a-z_]+(?:[A-Z][a-z]+)*\((?:[a-z_.]*$|["'])|[A-Za-z_]+(?:\(|\[(?:str)?)$|(?:[a-z_]+\.)+[A-Za-z_]*(?:[Pp]ass|[Tt]oken|[Ss]ecret|[Kk]ey)[a-z_]*$|(?:process\.)?env\.\w+$|(?:await|new)$)/;

/** Paths, addresses, settings, amounts, versions, and the names of variables, algorithms and products. */
const TECHNICAL = [
  /^(?:[~.]{0,2}\/|[A-Z]:\\|[a-z]+:\/\/|--?[a-z]|[#@][\w-]+(?:$|\/))|^[\w./@-]+\.[a-z]{1,5}(?::\d+)*$/,
  /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?:$|=)|^[a-z_.-]+=[\w.-]{0,12}$/i,
  /^[v~^<>=]{0,2}\d[\d.,:/TZ-]*(?:[a-zA-Z%]{1,4}|-[a-z-]+)?$/,
  /^(?:o?auth|sha|md|base|utf|aes|rsa|[ehrp]s|ed|x|p|pkcs|argon|pbkdf|fido|tls|ssl|https?|ipv|u?int|gpt|python|node|win|arm|es|e|ts)-?v?\d[\d.]*(?:id|url|-[a-z\d-]+)?$|^(?:1password|[bs]crypt)$/i,
];
const isTechnical = (value: string) => TECHNICAL.some((kind) => kind.test(value));

/** The runs of a text that could be parts of a name: words, capitals and numbers. */
const piecesOf = (value: string) => value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
const isWordLike = (piece: string) => piece.length > 2 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}/i.test(piece);

const HEX = /^(?:0x)?(?:[\da-f]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;
export const isHex = (value: string): boolean => HEX.test(value);
export const isCommitHash = (value: string): boolean => /^(?:[\da-f]{7,12}|[\da-f]{40})$/.test(value);

/** Whether it is long, and too broken up to be words. */
export function isRandom(value: string): boolean {
  if (value.length < 16) return false;
  if (isHex(value)) return true;
  const start = value.slice(0, 64);
  if (!/[A-Za-z]\d|[a-z][A-Z]/.test(start)) return false;
  const pieces = piecesOf(start);
  const parts = start.split(/[^A-Za-z\d]+/).length;
  const [all, inWords] = [pieces, pieces.filter(isWordLike)].map((some) => some.join("").length) as [number, number];
  const changes = pieces.length - parts;
  return changes >= 4 && changes * 8 >= all && inWords < all * (changes * 4 >= all ? 0.75 : 0.5);
}

/** Words with marks between them, and perhaps a version or a number: `prod-db-v2`, `users_email_key2`. */
const NAME = /^[a-z]+\d{0,2}(?:[-_./:]+(?:[a-z]+(?:\d{1,2}[a-z]?|\d00)?|\d+))+$/i;
/** This has a name of its own to be judged by. */
const SETTING = /^[a-z_.-]+=[^=]/i;

/** Adjectives and participles, as in "the password is hardcoded". */
const DESCRIBES = /^[A-Za-z][a-z-]+(?:ed|ing|ly|[ai]ble|ive|ous|less|ful|tion|ment|ory|ary|[ae]nt)$/;
const isPlainProse = (word: string) => isProseWord(word.toLowerCase()) || DESCRIBES.test(word);

const mixes = (text: string) =>
  /[A-Za-z\u00c0-\u052f]/.test(text) && /\d|[!@#$%^&*+?]\w|\w[!@#$%^&+]$/.test(text) && !/\s/.test(text);

const isSomething = ({ text, isQuoted }: Value) =>
  !isPlaceholder(text) && (isQuoted || !CODE.test(text)) && !text.includes(MASK.slice(0, -1));
const isNoWord = (value: Value) =>
  isSomething(value) &&
  value.text.length >= 6 &&
  (isRandom(value.text) ? !isPath(value.text) : mixes(value.text) && !isTechnical(value.text));

/** Base64 has slashes too, but no words between them. */
export const isPath = (value: string): boolean => /(?:^|\/)[a-z._-]{3,}\/|^[a-z]+:\/\//.test(value);

/** What a value must be to count as a secret, from the least to the most. */
export const TESTS = {
  any: isSomething,
  /** Anything but the rest of a sentence. */
  noProse: (value: Value) =>
    isNoWord(value) ||
    (isSomething(value) &&
      (/^\d{4,}$/.test(value.text) ||
        (/^[\w!@#$%^&*+-]{4,}$/.test(value.text) && !isPlainProse(value.text) && !isTechnical(value.text)))),
  noWord: isNoWord,
  noName: (value: Value) =>
    isNoWord(value) && !SETTING.test(value.text) && (isRandom(value.text) || !NAME.test(value.text)),
  random: (value: Value) => isRandom(value.text) && isNoWord(value),
  never: () => false,
};

export type Test = keyof typeof TESTS;
