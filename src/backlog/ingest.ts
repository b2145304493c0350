import type { Core } from "../core.ts";
import { FrictionError } from "../errors.ts";
import { withFields } from "../ledger/amend.ts";
import { escapeLineBreaks, frictionLine } from "../ledger/compose.ts";
import { type Entry, type Key, LINE_LIMIT } from "../ledger/entry.ts";
import { keysInOrder, unrankedKey } from "../ledger/identity.ts";
import { maskLine } from "../ledger/mask-line.ts";
import { parseLine } from "../ledger/parse.ts";
import type { NewLine } from "../ledger/store.ts";
import { startPace } from "../pace.ts";
import { digest } from "../text/digest.ts";
import { formatTime, MINUTE, NO_TIME } from "../text/time.ts";
import type { Scope } from "./view.ts";

/** An agent or a machine that sends entries from elsewhere. Only a machine is believed about who wrote them. */
export interface Sender {
  kind: "agent" | "push";
  name: string;
  scope: Scope;
  /** What a resolve of its own is signed with. */
  signature: string;
}

/** A line with neither a time nor an id is a retry if its text came within this span, and otherwise a recurrence. */
const RETRY_SPAN = MINUTE;

export class BadEntry extends FrictionError {
  override name = "BadEntry";
}

/** Adds entries, each given as JSON text, to our own ledger and counts the new ones. One bad entry adds nothing. */
export async function ingest(core: Core, sent: readonly string[], sender?: Sender): Promise<number> {
  const { own, backlog } = core;
  const now = core.clock();
  const isKnown = (key: Key) => {
    const known = backlog.occurrence(own, key);
    return known !== undefined && (!sender || sender.scope(known.origin));
  };
  const arrivedLately = (text: string) => {
    const known = backlog.occurrence(own, unrankedKey(parseLine(text) as Entry));
    return known !== undefined && now - known.time < RETRY_SPAN;
  };
  await own.store.refresh();

  const keyAsSent = keysInOrder();
  const equalsSeen = new Map<Key, number>();
  const lines: NewLine[] = [];
  const pace = startPace();
  for (const [index, json] of sent.entries()) {
    const refuse = (cause: string) => new BadEntry(`Entry ${index + 1} is refused: ${cause}. Nothing was added.`);
    const entry = parseLine(json);
    if (typeof entry === "string") throw refuse(entry);
    const line = maskLine(onOneLine(json));
    const masked = { line, entry: parseLine(line) as Entry };
    // Ranked once masked, so that entries which differ only in a secret stay two.
    const key = unrankedKey(masked.entry);
    const rank = equalsSeen.get(key) ?? 0;
    equalsSeen.set(key, rank + 1);
    if (isKnown(keyAsSent(entry))) continue;
    const isBare = entry.id === "" && entry.time === NO_TIME;
    if (isBare && arrivedLately(storedForm(masked, "", rank, now - RETRY_SPAN, sender))) continue;
    const text = storedForm(masked, entry.id, rank, now, sender);
    if (Buffer.byteLength(text) > LINE_LIMIT) throw refuse("as a ledger line it passes the limit of 1 MiB");
    lines.push({ text, rank });
    if (pace.due()) await pace.rest();
  }
  return own.store.append(lines);
}

interface Masked {
  line: string;
  entry: Entry;
}

/** The line as we would have written it. Fields that we don't know stay exactly as they came. */
function storedForm({ line, entry }: Masked, sentId: string, rank: number, now: number, sender?: Sender): string {
  const { summary, detail, source } = entry;
  const cut = entry.isVent ? entry : (parseLine(frictionLine({ summary, detail, source }, now)) as Entry);
  const isCut = cut.summary !== entry.summary || cut.detail !== entry.detail;
  const isUndated = entry.time === NO_TIME;

  const fields: Record<string, unknown> = {};
  if (isUndated) Object.assign(fields, { ts: undefined, [entry.isVent ? "timestamp" : "ts"]: formatTime(now) });
  if (sender) {
    const resolved_by = entry.stamp && sender.signature;
    const isMachine = sender.kind === "push";
    const author = { agent: (isMachine && entry.agent) || sender.name, pushed_by: isMachine ? sender.name : undefined };
    const sent_by = isMachine ? undefined : sender.name;
    Object.assign(fields, { ...author, sent_by, resolved_by, push_id: undefined, issue_url: undefined });
  }
  // A date of ours or a cut would change the identity, and a sender's must not be able to equal another's.
  if (sender || entry.id !== sentId || (entry.id === "" && (isUndated || isCut))) {
    const identity = sentId || [
      isUndated ? Math.floor(now / RETRY_SPAN) : entry.time,
      entry.kind,
      entry.summary,
      entry.detail,
      rank,
    ];
    const named = JSON.stringify([fields.agent ?? entry.agent, identity, fields.pushed_by]);
    fields.entry_id = digest(named);
    if (entry.id !== "") fields.sent_id = entry.id;
  }
  const signed = withFields(line, fields);
  return isCut ? withFields(signed, { summary: cut.summary, detail: cut.detail }) : signed;
}

/** Valid JSON has line feeds only between its tokens, and the other line breaks only inside its strings. */
function onOneLine(json: string): string {
  return escapeLineBreaks(json.trim().replace(/[\r\n]\s*/g, ""));
}
