import { batches } from "../../../src/batches.ts";
import { messageOf } from "../api/client.ts";
import type { Route } from "../shell/route.ts";
import { Store } from "../store.ts";
import { isFleet, type Listing, list, lookUp, MOST_AT_ONCE, type Signal } from "./listing.ts";

const PAGE = 100;
/** Pages overlap, so that a row resolved elsewhere between two of them leaves no gap. */
const OVERLAP = 20;
const SYNC_MS = 300;

export interface Shown extends Listing {
  /** The address that these rows were loaded for. */
  route: Route;
  isComplete: boolean;
  /** Rows that the operator just resolved. They keep their place in `items`, for Undo. */
  dismissed: ReadonlySet<string>;
  /** Signals that changed but have no row. A new row would move the others, so it is shown only on request. */
  waiting: ReadonlySet<string>;
}

interface State {
  shown?: Shown;
  error?: string;
  isLoading: boolean;
}

const inBatches = (ids: string[]) => batches(ids, MOST_AT_ONCE);

export const rowsOf = ({ items, dismissed }: Shown): Signal[] => items.filter(({ id }) => !dismissed.has(id));

/** The rows on the page. Their order is the server's at the last load; between loads they change only in place. */
export class Feed extends Store<State> {
  readonly #touched = new Set<string>();
  #route: Route | undefined;
  #hasMissed = false;
  #timer: number | undefined;
  #work: Promise<void> = Promise.resolve();
  #loads = 0;

  /** Starts again from the top. */
  async load(route: Route, force = false): Promise<void> {
    const load = ++this.#loads;
    this.#route = route;
    this.set({ ...this.value, isLoading: true });
    const next = await list(route, { limit: PAGE, force }).then(
      (page): Partial<State> => {
        const isComplete = page.items.length >= page.total;
        return { shown: { ...page, route, isComplete, dismissed: new Set(), waiting: new Set() } };
      },
      // Rows for another address would be a wrong answer; older rows for this one are still of use.
      (error) => ({ error: messageOf(error), shown: this.value.shown?.route === route ? this.value.shown : undefined }),
    );
    if (load !== this.#loads) return;
    this.set({ ...next, isLoading: false });
    if (this.#touched.size > 0 || (this.#hasMissed && !next.error)) this.touch([]);
  }

  /** Adds the next page, or all that remain. */
  more(how?: "all"): Promise<void> {
    return this.#inTurn(async ({ route, items, isComplete, dismissed }, update) => {
      const known = new Set(items.map(({ id }) => id));
      const listed = items.filter(({ id, resolved_at }) => route.resolved || !(resolved_at || dismissed.has(id)));
      const added: Signal[] = [];
      let [offset, isAtEnd] = [Math.max(0, listed.length - OVERLAP), isComplete];
      while (!isAtEnd && (how === "all" || added.length === 0)) {
        const page = await list(route, { offset, limit: MOST_AT_ONCE });
        added.push(...page.items.filter(({ id }) => !known.has(id)));
        for (const { id } of page.items) known.add(id);
        offset += MOST_AT_ONCE;
        isAtEnd = offset >= page.total;
      }
      if (!isComplete) update((now) => ({ items: [...now.items, ...added], isComplete: isAtEnd }));
    });
  }

  setDismissed(ids: string[], isDismissed: boolean): void {
    const { shown } = this.value;
    if (!shown) return;
    const dismissed = new Set(shown.dismissed);
    for (const id of ids) dismissed[isDismissed ? "add" : "delete"](id);
    this.set({ ...this.value, shown: { ...shown, dismissed } });
  }

  /** Notes that these signals changed on the server, and catches up soon. */
  touch(ids: string[], delay = SYNC_MS): void {
    for (const id of ids) this.#touched.add(id);
    if (delay > 0 && this.#timer !== undefined) return;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      void this.#sync().finally(() => {
        this.#timer = undefined;
        if (this.#touched.size > 0 && !this.value.isLoading) this.touch([]);
      });
    }, delay);
  }

  /** Like `touch`, for a change such as a mute, which adds a row only to the list of muted signals. */
  touchRows(ids: string[]): void {
    const { shown, isLoading } = this.value;
    const rows = new Set(shown?.items.map(({ id }) => id));
    // The rows that are on their way may have been read before the change.
    if (isLoading) this.touchAll();
    else this.touch(this.#route?.is === "muted" ? ids : ids.filter((id) => rows.has(id)));
  }

  /** Catches up on every row, for when events may have been missed. */
  touchAll(): void {
    this.#hasMissed = true;
    this.touch([]);
  }

  #sync(): Promise<void> {
    if (this.#route && !this.value.shown && !this.value.isLoading) {
      // The last load failed, and a sign of life from the server is a reason to try again.
      this.#touched.clear();
      this.#hasMissed = false;
      return this.load(this.#route);
    }
    return this.#inTurn(async (shown, update) => {
      const { route } = shown;
      const [touched, hasMissed] = [new Set(this.#touched), this.#hasMissed];
      this.#touched.clear();
      this.#hasMissed = false;
      if (isFleet(route)) return;
      const { items: top, ...tally } = await list(route, { limit: hasMissed ? PAGE : 1 });
      const rows = new Set(rowsOf(shown).map(({ id }) => id));
      if (rows.size === 0 && shown.dismissed.size === 0 && tally.total > 0) {
        if (this.#route === route) await this.load(route);
        return;
      }

      const fresh = new Map<string, Signal>();
      for (const ids of inBatches([...rows].filter((id) => hasMissed || touched.has(id)))) {
        for (const signal of await lookUp(route, ids)) fresh.set(signal.id, signal);
      }
      const waiting = new Set([...shown.waiting].filter((id) => !touched.has(id)));
      // Whatever ranks below the last row is not news, only the start of the next page.
      const lastRow = shown.isComplete ? -1 : top.findLastIndex(({ id }) => rows.has(id));
      const ahead = lastRow < 0 ? top : top.slice(0, lastRow);
      for (const { id } of hasMissed ? ahead : []) if (!rows.has(id)) waiting.add(id);
      for (const ids of inBatches(
        [...touched].filter((id) => !rows.has(id) && (!route.ids || route.ids.includes(id))),
      )) {
        const passing = await list(route, { ids: ids.join(","), limit: MOST_AT_ONCE, plot: 0, agents: false });
        for (const { id } of passing.items) waiting.add(id);
      }
      update((now) => ({ ...tally, waiting, items: now.items.map((signal) => fresh.get(signal.id) ?? signal) }));
    });
  }

  /** Runs one change at a time, and drops its result if the list was loaded again meanwhile. */
  #inTurn(work: (shown: Shown, update: (change: (now: Shown) => Partial<Shown>) => void) => Promise<void>) {
    this.#work = this.#work.then(async () => {
      const [load, { shown, isLoading }] = [this.#loads, this.value];
      if (!shown || isLoading) return;
      await work(shown, (change) => {
        const now = this.value.shown;
        if (now && load === this.#loads) this.set({ shown: { ...now, ...change(now) }, isLoading: false });
      }).catch((error) => {
        this.#hasMissed = true;
        if (load === this.#loads) this.set({ ...this.value, error: messageOf(error) });
      });
    });
    return this.#work;
  }
}
