import { firstOf } from "../backlog/rank.ts";
import type { Author, Occurrence, Origin, Signal } from "../backlog/signal.ts";
import { compareAge, counted } from "../backlog/tally.ts";
import { entriesIn, type Selection, triage } from "../backlog/triage.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { FrictionError } from "../errors.ts";
import type { Addressee, Hint, SentReply } from "../history/answer.ts";
import type { Stamp } from "../ledger/entry.ts";
import { hashText } from "../ledger/hash.ts";
import { inert, inertLine } from "../text/inert.ts";
import { mask } from "../text/secrets.ts";
import { number } from "../text/words.ts";
import type { Theme } from "../themes/theme.ts";
import { ANSWERS } from "./answers.ts";
import { patternWordingOf, wordingOf } from "./likeness.ts";

// What an operator can say to agents. The caller checks that it is an operator who speaks.

export const REPLY_LIMIT = 1500;
export const HINT_LIMIT = 600;
export const WHEN_LIMITS = { shortest: 4, longest: 200 };

/** Sessions are on the lines and not in memory. A run from before this many later reports is unlikely to be alive. */
const ENTRIES_READ = 500;
const MOST_SIGNALS = 200;
const MOST_WORDINGS = 8;

function bounded(what: string, given: string, shortest: number, longest: number): string {
  const text = given.trim();
  if (text.length >= shortest && text.length <= longest) return mask(text);
  throw new FrictionError(
    `${what} has ${shortest} to ${number(longest)} characters, and this has ${number(text.length)}.`,
  );
}

function authorOf({ agent, repo, workspace, sentBy, pushedBy, isAnonymous, ledger }: Origin): Author {
  const { role, location } = ledger;
  return {
    agent,
    repo,
    workspace,
    sentBy,
    pushedBy,
    isAnonymous,
    ledger: { role, location: isAnonymous ? location : "" },
  };
}

async function addresseesOf(core: Core, entries: readonly Occurrence[]): Promise<Addressee[]> {
  const newestFirst = (a: Occurrence, b: Occurrence) => compareAge(b, a);
  const newest = new Map<Origin, Occurrence>();
  for (const entry of entries) {
    const other = newest.get(entry.origin);
    if (!other || compareAge(entry, other) > 0) newest.set(entry.origin, entry);
  }
  const wanted = new Set([...firstOf(entries, ENTRIES_READ, newestFirst), ...newest.values()]);
  const found = new Map<string, Addressee>();
  for (const { entry, occurrence } of await new View(core.backlog).read([...wanted].sort(newestFirst))) {
    const author = authorOf(occurrence.origin);
    const id = hashText(JSON.stringify(author)).toString(36);
    const { id: signal, summary } = occurrence.subject;
    const addressee = found.get(id) ?? { id, author, sessions: [], signal, summary, reportedAt: occurrence.time };
    addressee.sessions = [...new Set([...addressee.sessions, mask(entry.sessionId)])];
    found.set(id, addressee);
  }
  return [...found.values()];
}

/** Sends a reply to the runs that reported these signals. */
export async function sendReply(core: Core, signals: readonly Signal[], given: string, by: string): Promise<SentReply> {
  const text = bounded("A reply", inert(given.replace(/\r\n?|[\u2028\u2029]/g, "\n")), 1, REPLY_LIMIT);
  const open = signals.filter((signal) => signal.open);
  const chosen = open.length > 0 ? open : signals;
  const to = await addresseesOf(core, chosen.flatMap(counted));
  const ids = chosen.map(({ subject }) => subject.id);
  const [id] = await core.history.record([{ type: "reply", time: core.clock(), by: mask(by), signals: ids, text, to }]);
  return recorded(core, core.history.fold(ANSWERS).replies.get(id as string));
}

/** Resolves the entries as one action. An operator's reason also goes to the runs that reported them, as a reply does. */
export async function resolveAs(core: Core, selection: Selection, stamp: Stamp, isOperator: boolean) {
  const to = isOperator && stamp.reason ? await addresseesOf(core, entriesIn(core.backlog, selection)) : undefined;
  return triage(core, selection, { type: "resolve", stamp, to });
}

/** The hints on a theme, oldest first. It has several only after a merge. */
export function hintsOn({ history }: Core, { all }: Pick<Theme, "all">): Hint[] {
  const ids = new Set(all.map(({ subject }) => subject.id));
  return [...history.fold(ANSWERS).hints.values()].filter(({ signals }) => signals.some((id) => ids.has(id)));
}

/** Gives a theme this hint in place of any other. `named` is the signal that the operator chose. */
export async function setHint(
  core: Core,
  theme: Theme,
  named: Signal,
  given: { text: string; when?: string },
  by: string,
): Promise<Hint> {
  const text = bounded("A hint", inertLine(given.text), 1, HINT_LIMIT);
  const when = given.when?.trim()
    ? bounded("The when: text", inertLine(given.when), WHEN_LIMITS.shortest, WHEN_LIMITS.longest)
    : undefined;
  const members = [...new Set([named, ...theme.signals, ...theme.all].map(({ subject }) => subject))];
  // Captured summaries share their template's words, so their likeness says nothing.
  const written = members.filter((subject) => core.backlog.signals.all.get(subject)?.sources.includes("agent"));
  const { splits } = core.merges.decided;
  const patterns = members.flatMap(({ id, summary }) => (splits.has(id) ? [] : (patternWordingOf(summary) ?? [])));
  const [id] = await core.history.record([
    {
      type: "hint",
      time: core.clock(),
      by: mask(by),
      signals: members.slice(0, MOST_SIGNALS).map(({ id }) => id),
      text,
      when,
      wordings: [
        ...written.slice(0, MOST_WORDINGS).map(({ summary }) => wordingOf(summary)),
        ...[...new Set(patterns)].slice(0, MOST_WORDINGS),
      ],
      replaces: hintsOn(core, theme).map(({ id }) => id),
      apart: splitFrom(
        core,
        members.map(({ id }) => id),
      ),
    },
  ]);
  return recorded(core, core.history.fold(ANSWERS).hints.get(id as string));
}

/** The signals that an operator has set apart from these, however like them they sound. */
function splitFrom({ merges }: Core, ids: readonly string[]): string[] {
  const { splits, lost } = merges.decided;
  const byOperator = (id: string) => splits.get(id)?.byAgent === false;
  const apart = new Set(
    ids.flatMap((id) => [
      ...(lost.get(id)?.filter(byOperator) ?? []),
      ...(byOperator(id) ? (splits.get(id)?.from ?? []) : []),
    ]),
  );
  for (const id of ids) apart.delete(id);
  return [...apart].slice(0, MOST_SIGNALS);
}

export async function removeHints(core: Core, hints: readonly Hint[], by: string): Promise<void> {
  const signals = [...new Set(hints.flatMap(({ signals }) => signals))];
  await core.history.record([
    { type: "unhint", time: core.clock(), by: mask(by), signals, hints: hints.map(({ id }) => id) },
  ]);
}

function recorded<T>({ history }: Core, answer: T | undefined): T {
  if (answer) return answer;
  throw new FrictionError(history.error ?? `${history.location} changed while this was being recorded. Try again.`);
}
