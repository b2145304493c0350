import { useRef, useState } from "preact/hooks";
import { complain } from "../shell/notices.tsx";
import type { Route } from "../shell/route.ts";
import { rowsOf, type Shown } from "./feed.ts";
import { type Signal, type Snapshot, takeSnapshot } from "./listing.ts";

/** A signal to act on. Of one whose row has not been loaded, only the first two are known. */
export type Target = Pick<Signal, "id"> & { isOpen: boolean; row?: Signal };

export const targetOf = (row: Signal): Target => ({ id: row.id, isOpen: !row.resolved_at, row });

/** Some signals, and the server's snapshot of their entries if they came from Select all. */
export interface Chosen {
  targets: Target[];
  snapshot?: Snapshot;
}

interface State {
  route: Route;
  /** Whether each signal was open when it was selected. */
  picked: ReadonlyMap<string, boolean>;
  snapshot?: Snapshot;
  /** The answer to Select all, while it is on its way. */
  asking?: Promise<Chosen>;
}

export interface Selection extends Chosen {
  asking?: Promise<Chosen>;
  has(id: string): boolean;
  /** With `isRange`, every row from the last one toggled follows this one. */
  toggle(id: string, isRange?: boolean): void;
  add(signals: Signal[]): void;
  /** Takes all that pass the address's filters, as the server has them now. */
  selectAll(): void;
  clear(): void;
  /** Brings back what an action took, after that has failed. */
  restore(chosen: Chosen): void;
}

/** A selection belongs to one address. It outlasts a refresh, and a row that comes later is never part of it. */
export function useSelection(route: Route, shown: Shown | undefined): Selection {
  const none: State = { route, picked: new Map() };
  const [held, setHeld] = useState(none);
  const state = held.route === route ? held : none;
  const anchor = useRef("");
  // While another address loads, the rows on the page are still those of the last.
  const current = shown?.route === route ? shown : undefined;
  const rows = current ? rowsOf(current) : [];

  function pick(some: Signal[], isPicked: boolean): void {
    const picked = new Map(state.picked);
    for (const { id, resolved_at } of some) isPicked ? picked.set(id, !resolved_at) : picked.delete(id);
    if (!state.asking) setHeld({ route, picked, snapshot: picked.size > 0 ? state.snapshot : undefined });
  }
  function toggle(id: string, isRange = false): void {
    const at = rows.findIndex((row) => row.id === id);
    const from = isRange ? rows.findIndex((row) => row.id === anchor.current) : -1;
    anchor.current = id;
    pick(rows.slice(from < 0 ? at : Math.min(at, from), Math.max(at, from) + 1), !state.picked.has(id));
  }
  const stateOf = ({ targets, snapshot }: Chosen): State => ({
    route,
    snapshot,
    picked: new Map(targets.map(({ id, isOpen }) => [id, isOpen])),
  });
  function selectAll(): void {
    const asking = takeSnapshot(route).then((snapshot): Chosen => {
      const of = (ids: string[], isOpen: boolean) => ids.map((id) => ({ id, isOpen }));
      return { snapshot, targets: [...of(snapshot.open, true), ...of(snapshot.resolved, false)] };
    });
    const settle = (next: State) => setHeld((last) => (last.asking === asking ? next : last));
    setHeld({ ...none, asking });
    asking.then(
      (chosen) => settle(stateOf(chosen)),
      (error) => {
        settle(state);
        complain(error);
      },
    );
  }

  const withRows = new Map(rows.flatMap((row) => (state.picked.has(row.id) ? [[row.id, targetOf(row)]] : [])));
  const mayBeFurtherDown = (id: string) => !current || !(current.isComplete || current.dismissed.has(id));
  const targets = [...withRows.values()];
  for (const [id, isOpen] of state.picked) if (!withRows.has(id) && mayBeFurtherDown(id)) targets.push({ id, isOpen });
  return {
    targets,
    snapshot: state.snapshot,
    asking: state.asking,
    has: (id) => state.picked.has(id),
    toggle,
    add: (signals) => pick(signals, true),
    selectAll,
    clear: () => setHeld(none),
    restore: (chosen) => setHeld((last) => (last.route === route && last.picked.size === 0 ? stateOf(chosen) : last)),
  };
}
