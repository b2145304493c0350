import { SUMMARY_LIMIT } from "../ledger/entry.ts";
import { GRAMMAR_WORDS } from "../text/filler.ts";

/** A label is longer than this only if no shorter clause says nearly as much. */
export const LABEL_LIMIT = 80;

/** What a phrase keeps of its worth for each way in which it is less than a whole statement. */
const KEPT = { lateStart: 0.7, earlyEnd: 0.85, noSubject: 0.7, tooLong: 0.4 };

const QUOTED = /((?<!\w)(?:'[^'\n]{1,80}'|"[^"\n]{1,80}"|`[^`\n]{1,80}`|“[^”\n]{1,80}”)(?!\w))/;
const BREAK =
  /[,;:.!?]\s+|[\n\r，；：。！？]|\s(?:[-=]+>|[-–—→]+)\s|\s\(|\)[,;:.]?(?:\s|$)(?<!\(\).{0,2})|\s(?:but|yet|so|because|which|while|although|even though)\s/;
/** Only a short quotation holds a clause together; a long one is a message with clauses of its own. */
const QUOTED_OR_BREAK = new RegExp(`${QUOTED.source}|${BREAK.source}`, "g");
const QUOTE_MARKS = [/"/g, /`/g, /[“”]/g, /(?<![\w`])'|'(?!\w)/g];
/** An aside would otherwise cut its clause in two. */
const ASIDE = /\s\((?:[^()]|\(\))*\)/g;

/** Words after which a new statement can begin, and words before which one is already complete. */
const OPENS = /^(?:and|then|that|when|if|since|until|unless)$/;
const CONTINUES =
  /^(?:and|or|then|that|when|if|since|until|unless|as|at|after|before|by|despite|during|even|for|from|in|inside|instead|on|rather|under|via|with|without)$/;
/** A verb, or a word that points back to what was cut off. */
const NO_SUBJECT = /^(?:[a-z]+ed|kept|left|made|ran|got|had|has|is|was|are|were|will|can|did|does|it|its|they|their)\s/;

export function clausesOf(text: string): string[] {
  const clauses: string[] = [];
  let start = 0;
  for (const { 0: found, 1: quoted, index } of text.matchAll(QUOTED_OR_BREAK)) {
    if (quoted) continue;
    clauses.push(text.slice(start, index));
    start = index + found.length;
  }
  return [...clauses, text.slice(start)].filter((clause) => clause.trim() !== "");
}

/** The parts of a clause that can stand alone. Where the clause was cut short, none runs to its end. */
export function* phrasesOf(clause: string, isCutShort: boolean): Iterable<{ phrase: string; wholeness: number }> {
  // A quotation is one word.
  const words = clause.match(/\S*?(?<!\w)(['"`])[^'"`]{1,80}\1(?!\w)\S*|\S+/g) ?? [];
  for (let from = 0; from < words.length; from++) {
    if (OPENS.test(words[from] as string) || (from > 0 && !OPENS.test(words[from - 1] as string))) continue;
    let phrase = "";
    for (let to = from; to < words.length - Number(isCutShort) && phrase.length <= SUMMARY_LIMIT; to++) {
      phrase += (phrase && " ") + (words[to] as string).replace(/\s+/g, " ");
      const isLast = to === words.length - 1;
      const canEnd = CONTINUES.test(words[to + 1] ?? "") && !GRAMMAR_WORDS.has(words[to] as string);
      if (!isLast && !canEnd) continue;
      const start = (from > 0 ? KEPT.lateStart : 1) * (NO_SUBJECT.test(phrase) ? KEPT.noSubject : 1);
      const fit = phrase.length > LABEL_LIMIT ? KEPT.tooLong : 1;
      yield { phrase, wholeness: start * fit * (isLast ? 1 : KEPT.earlyEnd) };
    }
  }
}

/** Drops what tied a phrase to its sentence, such as a quote mark with no partner. */
export function tidy(phrase: string): string {
  const bare = phrase.replace(/^(?:but|so|[-=]+>|[-–—→]) /i, "").replace(/(?<=\S) ?\([^)]*$|[,;:.]+$/, "");
  return QUOTE_MARKS.reduce(
    (text, marks) => ((text.match(marks)?.length ?? 0) % 2 ? text.replace(marks, "") : text),
    bare,
  );
}

/** "#12", "app#12", "ENG-431" and "g13-029", but not the names of standards and models. */
const TICKET = String.raw`(?:[\w./-]{0,80}#\d+|(?!(?:UTF|UCS|SHA|ISO|AES|RSA|RFC|PEP|CVE|GPT|HTTP|TLS)-)[A-Z]{2,10}-\d+|[a-z]\d\d[-.]\d{3})`;
const TICKETS = new RegExp(
  String.raw`(?:^|\s)(?:(?:in|on|for|of|from) )?(?:[([]${TICKET}[)\]]|(?:(?:[Ii]ssue|[Tt]icket) )?${TICKET}(?:'s)?)(?:(?<=^\S+):| [-–—](?<=^\S+ .)|(?<=^\S+) \w+ that)?(?![\w-]|\.\w)`,
  "g",
);

/** Dropping this one would leave its verb with no subject. */
const TICKET_AS_SUBJECT = new RegExp(String.raw`^${TICKET}(?= (?:[a-z]+ed|said|says|found|has|had|is|was) (?!that\b))`);

/** A ticket number says where a problem was met once, and is out of date by the second time. */
export const withoutTickets = (text: string): string =>
  text.replace(TICKET_AS_SUBJECT, "A ticket").replace(TICKETS, "").trim() || text;

/** Bold type would hide the end of a sentence. */
export const withoutBold = (text: string): string =>
  text.replace(/(?<![^\s(])\*\*(\S(?:[^*]*\S)?)\*\*(?![\w/])/g, "$1");

export const withoutAsides = (text: string): string => text.replace(ASIDE, "");
