import { agentsOf } from "../src/backlog/list.ts";
import { nameOf } from "../src/backlog/people.ts";
import type { Resolution, Signal } from "../src/backlog/signal.ts";
import type { Block, CommandAction, Row } from "../src/reply.ts";
import { actions, heading, note, warning } from "../src/reply.ts";
import { clip } from "../src/text/clip.ts";
import { ago, NO_TIME, showTime } from "../src/text/time.ts";
import { number, plural, someOf } from "../src/text/words.ts";
import { hasUnreadLedger } from "./callers.ts";
import type { Context } from "./command.ts";

export const PAGE_SIZE = 10;
export const JSON_PAGE_SIZE = 100;

/** The items of one page. The first is page 1. */
export const onPage = <T>(items: readonly T[], page: number, size: number): T[] =>
  items.slice((page - 1) * size, page * size);

export const quoted = (text: string): string => `“${clip(text, 200)}”`;

/** A button names its signal by the whole id, so that it can never touch another. */
export function triageAction({ open, subject }: Signal, narrowing = ""): CommandAction {
  return { label: open ? "Resolve" : "Reopen", command: `${open ? "resolve" : "reopen"} id:${subject.id}${narrowing}` };
}

/** "3h ago by ada (slack:U012AB3CD)". */
function whenAndWho({ time, by }: Resolution, now: number): string {
  return `${ago(time, now)}${by && ` by ${by}`}`;
}

/** A signal as a row with no button. */
export function plainRow(signal: Signal, { core, view, now }: Context): Row {
  const agents = agentsOf(signal).map(({ name }) => clip(name, 40));
  const notes = [someOf(agents, 3), ago(signal.lastSeen, now)];
  const merged = core.merges.setOf(signal.subject);
  const together = merged.length > 1 ? view.of(merged).length : 1;
  if (together > 1) notes.push(`${number(together)} merged`);
  if (core.themes.isBack(view, signal)) notes.push("regressed");
  if (signal.open && signal.dropped > 0) {
    notes.push(
      signal.dropped === signal.count ? "no longer in its ledger" : `${number(signal.dropped)} no longer in the ledger`,
    );
  }
  if (signal.subject.assignee) notes.push(`${clip(nameOf(signal.subject.assignee), 40)} is on it`);
  if (signal.subject.muted) notes.push("muted");
  if (!signal.open && signal.resolution) notes.push(`resolved ${whenAndWho(signal.resolution, now)}`);
  return {
    id: view.shortId(signal),
    severity: signal.severity,
    count: signal.count,
    title: signal.subject.summary,
    notes,
  };
}

export function signalRow(signal: Signal, context: Context, narrowing?: string): Row {
  const row = plainRow(signal, context);
  if (context.mayTriage) row.action = triageAction(signal, narrowing);
  return row;
}

/** For every answer that would look the same if those lines were not there. */
export function skippedWarning({ core, prefix }: Context): Block | false {
  const skipped = core.backlog.ledgers.reduce((sum, { store }) => {
    // A ledger that is in error has a warning of its own.
    const { skippedCount, error } = store.health();
    return error ? sum : sum + skippedCount;
  }, 0);
  return skipped > 0 && warning(`${plural(skipped, "ledger line")} skipped; ${prefix} status says where and why.`);
}

export const INCOMPLETE = "Not every ledger could be read, so this is incomplete.";

export const isIncomplete = ({ core, caller }: Context): boolean => hasUnreadLedger(caller, core);

/** Says that there is nothing, unless that may only be because a ledger can't be read. */
export const allClear = (text: string, context: Context): Block =>
  isIncomplete(context) ? warning(INCOMPLETE) : heading(text);

export const when = (time: number, now: number): string =>
  time === NO_TIME ? "unknown" : `${showTime(time)} (${ago(time, now)})`;

export const andMore = (count: number): Block | false => count > 0 && note(`and ${number(count)} more`);

/** Where this page stands, and buttons to its neighbours. `command` is the one to repeat, without its `page:`. */
export function pager(
  command: string | ((page: number) => string),
  page: number,
  total: number,
  size: number,
): Block[] {
  const pages = Math.ceil(total / size);
  if (pages <= 1 && page === 1) return [];
  const to = (label: string, target: number) => ({
    label,
    command: typeof command === "string" ? `${command} page:${target}` : command(target),
  });
  return [
    note(page > pages ? `There is no page ${number(page)}.` : `Page ${number(page)} of ${number(pages)}`),
    actions(
      ...(page > 1 ? [to("Previous", Math.max(1, Math.min(page - 1, pages)))] : []),
      ...(page < pages ? [to("Next", page + 1)] : []),
    ),
  ];
}
