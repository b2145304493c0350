// Looks for text on which one of our own parsers takes more than linear time. Such text is a word, and then a short motif, repeated.
import { literal } from "../../adapters/discord/markdown.ts";
import { typedText } from "../../adapters/slack/markup.ts";
import { TEXT_LIMIT } from "../../commands/dispatch.ts";
import { takeOptions, takeReason } from "../../commands/grammar.ts";
import { searchTerms } from "../../src/backlog/filter.ts";
import { matchForm } from "../../src/backlog/match.ts";
import { callShape } from "../../src/capture/call-shape.ts";
import { classifyShell } from "../../src/capture/shell.ts";
import { tidied } from "../../src/config/parse.ts";
import { FIELD_LIMIT } from "../../src/ledger/entry.ts";
import { withoutBulk } from "../../src/ledger/json-bytes.ts";
import { entriesOn } from "../../src/ledger/jsonl/line.ts";
import { maskLine } from "../../src/ledger/mask-line.ts";
import { SOURCES } from "../../src/sources/table.ts";
import { SHAPES } from "../../src/text/secrets/shapes.ts";
import { SYNTAXES } from "../../src/text/secrets/syntax.ts";
import { mask } from "../../src/text/secrets.ts";
import { parseDuration, parseTime } from "../../src/text/time.ts";
import { labelOf } from "../../src/themes/label.ts";
import { patternOf } from "../../src/themes/pattern.ts";
import { seeded } from "../corpus.ts";
import type { Group } from "../measure.ts";
import { SEED } from "../site.ts";

const MOTIFS = 300;
const RETRIED = 4;
const SMALL = 10_000;
/** Below this, a time is mostly noise. */
const LEAST_MS = 0.5;

const MARKS = [..." \n\t\"'`\\:=,;.-_*#<>[](){}|&$@/1aA“é", "  ", "\x1b["];
const EXAMPLES = [...SYNTAXES, ...SHAPES.flatMap(([, shapes]) => shapes)].map(({ example }) => example);
const SECRETS = [
  ...EXAMPLES.flatMap((example) => [...example.split("§"), ...example.split(/\b/)]),
  "x1Y2z3",
  "ab-",
  "密码",
];
const SHELL = ["echo ", "cat ", "sed -i ", "sh -c ", "sudo ", "$(", "<<", "<<<", "&&", "curl -d "];
const JSON_TEXT = ['{"summary":', '"a"', '"value":', '"token":', "\\u0041"];
const MARKDOWN = [
  "- ",
  "- [x] ",
  "## ",
  "**",
  "~~",
  "```",
  "> ",
  "---\n",
  "2026-01-02",
  "title: ",
  "Severity: ",
  "\n\n",
];

type Text = { lead: string; motif: string };
type Parser = [name: string, words: string[], parse: (text: string) => unknown];

const PARSERS: Parser[] = [
  ["masking", SECRETS, mask],
  ["masking a line", SECRETS, (text) => maskLine(JSON.stringify({ value: text, all: text.split(" ") }))],
  [
    "a call's shape",
    [...SHELL, ...SECRETS],
    (command) => callShape({ tool: "Bash", args: { command } }).withoutContents(command),
  ],
  ["shell commands", SHELL, (text) => classifyShell(`cat ${text}`).catch(() => {})],
  ["ledger lines", JSON_TEXT, (text) => entriesOn(Buffer.from(text.replaceAll("\n", " ")))],
  ["hook bodies", JSON_TEXT, (text) => withoutBulk(Buffer.from(text))],
  [
    "commands",
    ["agent:", "reason:"],
    (text) => [
      takeOptions(text.slice(0, TEXT_LIMIT), ["agent"]),
      takeReason(text.slice(0, TEXT_LIMIT)),
      searchTerms(text),
    ],
  ],
  ["chat text", ["<http://", "<@U", "&amp;", "\u0301"], (text) => [matchForm(typedText(text)), literal(text)]],
  [
    "themes",
    ["/tmp/", "30s", " but ", "#12", "ENG-4"],
    (text) => [patternOf(text), labelOf([text.slice(0, FIELD_LIMIT)])],
  ],
  ["times", ["2026-01-02", "T03:04", "7d", "Z"], (text) => [parseTime(text), parseDuration(text)]],
  ["the config file", ["slack:", "- ", "\u00a0"], tidied],
];

/** CPU time, the lesser of two runs. */
async function costOf(parse: Parser[2], { lead, motif }: Text, length: number): Promise<number> {
  // A pattern backtracks most when what it has matched so far ends in something else.
  const text = `${lead}${motif.repeat(length / motif.length)}\u0001!`;
  const costs: number[] = [];
  for (let run = 0; run < 2; run++) {
    const start = process.cpuUsage();
    await parse(text);
    const { user, system } = process.cpuUsage(start);
    costs.push((user + system) / 1000);
  }
  return Math.min(...costs);
}

export const fuzz: Group = async function* () {
  const random = seeded(SEED);
  const oneOf = (words: string[]) => words[Math.floor(random() * words.length)] || " ";
  const parsers = [...PARSERS];
  for (const { format, reader } of SOURCES) {
    const { read } = await reader();
    parsers.push([`${format} logs`, [...MARKDOWN, ...JSON_TEXT], (text) => read(text, "a/friction.md")]);
  }
  for (const [name, words, parse] of parsers) {
    const tried: (Text & { small: number })[] = [];
    for (let count = 0; count < MOTIFS; count++) {
      const motif = Array.from({ length: 1 + (count % 4) }, () => oneOf(random() < 0.5 ? words : MARKS)).join("");
      const text = { lead: random() < 0.5 ? oneOf(words) : "", motif };
      tried.push({ ...text, small: Math.max(LEAST_MS, await costOf(parse, text, SMALL)) });
    }
    let worst = { motif: "", small: 1, large: 0 };
    for (const { lead, motif, small } of tried.sort((a, b) => b.small - a.small).slice(0, RETRIED)) {
      const large = await costOf(parse, { lead, motif }, 10 * SMALL);
      if (large / small > worst.large / worst.small) worst = { motif, small, large };
    }
    yield {
      what: `Fuzzing ${name}: 100 kB of ${JSON.stringify(worst.motif).replaceAll("|", "\\|")}`,
      ours: worst.large,
      baseline: worst.small,
      against: "10 kB",
      target: { within: 25 },
    };
  }
};
