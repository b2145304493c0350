import type { Backlog } from "../backlog/backlog.ts";
import { covers } from "../backlog/mutes.ts";
import type { Signal } from "../backlog/signal.ts";
import type { Core } from "../core.ts";
import { NO_ROW } from "../ledger/key-index.ts";
import type { SignalState, Standing } from "./decide.ts";
import type { AlertRecord, Content, EntryRef } from "./record.ts";

/** Looks up in the backlog what `decide` needs to know about a record. */
export function signalState({ backlog, mutes }: Core, id: string, { news, post }: AlertRecord): SignalState {
  const signal = backlog.signals.withFullId(id);
  const isMutedThoughGone = (content: Content) => {
    const latest = { row: NO_ROW, detail: "", searchText: undefined };
    return mutes.some((mute) => covers(mute, { ...content, muted: false, matchText: undefined, latest }));
  };
  return {
    muted: signal?.subject.muted ?? (news !== undefined && isMutedThoughGone(news)),
    news: news && standingOf(backlog, signal, news),
    post: post && standingOf(backlog, signal, post),
  };
}

/** An entry keeps its key when its ledger is moved. */
function rowOf(backlog: Backlog, { ledger, key }: EntryRef): number {
  const { ledgers } = backlog;
  const own = ledgers.find(({ location }) => location === ledger);
  const row = own ? backlog.rowOf(own, key) : NO_ROW;
  if (row !== NO_ROW || own?.store.health().exists) return row;
  return ledgers.map((other) => backlog.rowOf(other, key)).find((found) => found !== NO_ROW) ?? NO_ROW;
}

function standingOf(backlog: Backlog, signal: Signal | undefined, { entry, prior }: Content): Standing {
  const row = signal ? rowOf(backlog, entry) : NO_ROW;
  if (!signal || row === NO_ROW) {
    // Only a resolve made since the entry came can have been meant for it.
    const resolution = signal && (!signal.open || signal.regressed) ? signal.resolution : undefined;
    return resolution && resolution.at !== prior?.at ? { is: "resolved", resolution } : { is: "gone" };
  }
  const resolution = backlog.table.resolutions[row];
  return resolution && !leavesEarlierMajor(backlog, signal, row) ? { is: "resolved", resolution } : { is: "open" };
}

/** A resolve that was narrowed to one agent can leave the trouble standing. */
function leavesEarlierMajor({ table }: Backlog, signal: Signal, resolved: number): boolean {
  if (!signal.open || signal.severity !== "major") return false;
  const { origin, position } = table.occurrence(resolved);
  return signal.rows.some((row) => {
    const other = table.origins[row];
    if (table.resolutions[row] || other?.severity !== "major") return false;
    return other.ledger === origin.ledger
      ? (table.positions[row] as number) < position
      : table.compareAge(row, resolved) < 0;
  });
}
