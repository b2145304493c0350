import { stringify } from "yaml";
import { firstOf } from "../backlog/rank.ts";
import type { View } from "../backlog/view.ts";
import { countUnder } from "../maps.ts";
import { oneLine } from "../text/clip.ts";
import { GRAMMAR_WORDS } from "../text/filler.ts";
import { costliestFirst, type Theme } from "../themes/theme.ts";
import { type Account, accountOf, frequencyOf } from "./draft.ts";
import { fenced, safe } from "./markdown.ts";

const MOST_READ = 20;
const MOST_COMPARED = 300;
const MOST_WEIGHED = 30;
const MOST_KEYWORDS = 3;

/** Runs of two and three words, exactly as a report has them, since a keyword is matched as a substring. */
function phrasesIn(text: string): Set<string> {
  const phrases = new Set<string>();
  for (const run of text.toLowerCase().split(/[^\p{L}\p{N} _./-]+|\.(?!\w)|\s\s+/u)) {
    const words = run.trim().split(" ");
    const tells = (word = "") => /^-*\p{L}\D+$/u.test(word) && !GRAMMAR_WORDS.has(word);
    for (const [at, word] of words.entries()) {
      for (const length of [2, 3]) {
        if (tells(word) && tells(words[at + length - 1])) phrases.add(words.slice(at, at + length).join(" "));
      }
    }
  }
  return phrases;
}

/** The phrases of the first report that the theme's others share and other themes lack, with no word in two of them. */
function keywordsOf(theme: Theme, accounts: readonly Account[], all: readonly Theme[]): string[] {
  const { label } = theme;
  const holders = new Map<string, number>();
  for (const [at, text] of [label, ...accounts.map(({ report }) => report)].entries()) {
    for (const phrase of phrasesIn(text)) if (at <= 1 || holders.has(phrase)) countUnder(holders, phrase);
  }
  const others = all.flatMap((other) =>
    other.id === theme.id ? [] : (other.all[0]?.subject.summary.toLowerCase() ?? []),
  );
  const ranked = firstOf(holders, MOST_WEIGHED, ([, a], [, b]) => b - a)
    .map(([phrase, count]) => {
      const elsewhere = others.filter((summary) => summary.includes(phrase)).length;
      return { phrase, count, worth: count ** 2 / (count + elsewhere) };
    })
    .sort((a, b) => b.worth - a.worth);
  const keywords: string[] = [];
  for (const { phrase, count } of ranked) {
    const taken = keywords.flatMap((keyword) => keyword.split(" "));
    if (keywords.length === MOST_KEYWORDS || (count < 2 && keywords.length > 0)) break;
    if (!phrase.split(" ").some((word) => taken.includes(word))) keywords.push(phrase);
  }
  return keywords.length > 0 ? keywords : [safe(label).replace(/…$/, "")];
}

/** The themes that a draft's keywords should tell its own from. */
export const comparedWith = (themes: readonly Theme[]): Theme[] => firstOf(themes, MOST_COMPARED, costliestFirst);

/** A lesson file for a person to finish. */
export async function draftLesson(view: View, theme: Theme, all: readonly Theme[]): Promise<string> {
  const accounts = await Promise.all(theme.signals.slice(0, MOST_READ).map((signal) => accountOf(view, signal)));
  const { report, remedies } = accounts[0] as Account;
  return `${[
    `---\n${stringify({ match: { keywords: keywordsOf(theme, accounts, all) }, status: "active" })}---`,
    `# ${oneLine(safe(theme.label))}`,
    "## Rule",
    remedies.length > 0 ? fenced(remedies.join("\n")) : "Say here what to do instead; the report named no remedy.",
    "## Context",
    `${frequencyOf(theme)}. One report:`,
    fenced(report),
  ].join("\n\n")}\n`;
}
