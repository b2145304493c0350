import { batches } from "../../../src/batches.ts";
import { messageOf } from "../../../src/errors.ts";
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
  /** Rows that have left: by the operator's own change, or because their signal is gone. */
  dismissed: ReadonlySet<string>;
  /** Signals that changed but have no row. A new row would move the others, so it is shown only on request. */
  waiting: ReadonlySet<string>;
}

interface State {
  shown?: Shown;
  error?: string;
  isLoading: boolean;
}

const listsResolved = ({ resolved, is }: Route) => resolved || is === "resolved" || is === "muted";

async function firstRows(route: Route, wanted: number, force: boolean): Promise<Listing> {
  const first = await list(route, { limit: Math.min(wanted, MOST_AT_ONCE), force });
  const items = new Map(first.items.map((signal) => [signal.id, signal]));
  for (let offset = MOST_AT_ONCE; offset < Math.min(wanted, first.total); offset += MOST_AT_ONCE) {
    for (const signal of (await list(route, { offset, limit: MOST_AT_ONCE })).items) items.set(signal.id, signal);
  }
  return { ...first, items: [...items.values()] };
}

export const rowsOf = ({ items, dismissed }: Shown): Signal[] => items.filter(({ id }) => !dismissed.has(id));

/** The rows on the page. Their order is the server's at the last load; between loads they change only in place. */
export class Feed extends Store<State> {
  readonly #touched = new Set<string>();
  /** Those of the touched signals that the operator changed here. */
  readonly #own = new Set<string>();
  /** Signals whose resolve has yet to be answered. */
  readonly #leaving = new Set<string>();
  #route: Route | undefined;
  #hasMissed = false;
  #timer: number | undefined;
  #work: Promise<void> = Promise.resolve();
  #loads = 0;

  /** Starts again from the top, with at least as many `rows` as are needed to keep a place in the list. */
  async load(route: Route, { rows = 0, force = false } = {}): Promise<void> {
    const load = ++this.#loads;
    this.#route = route;
    this.set({ ...this.value, isLoading: true });
    const next = await firstRows(route, rows + PAGE, force).then(
      (page): Partial<State> => {
        const isComplete = page.items.length >= page.total;
        return { shown: { ...page, route, isComplete, dismissed: new Set(this.#leaving), waiting: new Set() } };
      },
      // Rows for another address would be a wrong answer; older rows for this one are still of use.
      (error) => ({ error: messageOf(error), shown: this.value.shown?.route === route ? this.value.shown : undefined }),
    );
    if (load !== this.#loads) return;
    this.set({ ...next, isLoading: false });
    if (this.#touched.size > 0 || (this.#hasMissed && !next.error)) this.touch([]);
  }

  /** Adds the next page. */
  more(): Promise<void> {
    return this.#inTurn(async ({ route, items, isComplete, dismissed }, update) => {
      // While a resolve is on its way, it is not known where the next page starts.
      if (isComplete || this.#leaving.size > 0) return;
      const known = new Set(items.map(({ id }) => id));
      const listed = items.filter(
        ({ id, resolved_at }) => !dismissed.has(id) && (!resolved_at || listsResolved(route)),
      );
      let added: Signal[] = [];
      let [offset, isAtEnd] = [Math.max(0, listed.length - OVERLAP), false];
      while (!isAtEnd && added.length === 0) {
        const page = await list(route, { offset, limit: MOST_AT_ONCE });
        added = page.items.filter(({ id }) => !known.has(id));
        offset += MOST_AT_ONCE;
        isAtEnd = offset >= page.total;
      }
      update((now) => ({ items: [...now.items, ...added], isComplete: isAtEnd }));
    });
  }

  /** Hides these rows before the server has answered, and brings them back if the change is not made. */
  dismissWhile(ids: string[], isMade: Promise<boolean>): void {
    const setDismissed = (how: "add" | "delete") => {
      const { shown } = this.value;
      const dismissed = new Set(shown?.dismissed);
      for (const id of ids) dismissed[how](id);
      this.set({ ...this.value, shown: shown && { ...shown, dismissed } });
    };
    for (const id of ids) this.#leaving.add(id);
    setDismissed("add");
    void isMade.then((isMade) => {
      for (const id of ids) this.#leaving.delete(id);
      if (!isMade) setDismissed("delete");
    });
  }

  /** Like `touch`, for the operator's own change: a row that no longer passes the filters leaves. */
  touchOwn(ids: string[]): void {
    for (const id of ids) this.#own.add(id);
    this.touch(ids, 0);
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

  /** Like `touch`, for a change such as a mute, which can add a row only under a filter by state or assignee. */
  touchRows(ids: string[]): void {
    const { shown, isLoading } = this.value;
    const rows = new Set(shown?.items.map(({ id }) => id));
    // The rows that are on their way may have been read before the change.
    if (isLoading) this.touchAll();
    else this.touch(this.#route?.is || this.#route?.assignee ? ids : ids.filter((id) => rows.has(id)));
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
      const [touched, own, hasMissed] = [new Set(this.#touched), new Set(this.#own), this.#hasMissed];
      this.#touched.clear();
      this.#own.clear();
      this.#hasMissed = false;
      if (isFleet(route)) return;
      const { items: top, ...tally } = await list(route, { limit: hasMissed ? PAGE : 1 });
      const rows = new Set(rowsOf(shown).map(({ id }) => id));
      const loaded = new Set(shown.items.map(({ id }) => id));
      if (rows.size === 0 && shown.dismissed.size === 0 && tally.total > 0) {
        if (this.#route === route) await this.load(route);
        return;
      }

      const hasRow = (id: string) => rows.has(id) || (own.has(id) && loaded.has(id));
      const stale = [...loaded].filter((id) => hasRow(id) && (hasMissed || touched.has(id)));
      const isLinked = (id: string) => !route.ids || route.ids.includes(id);
      const fresh = new Map<string, Signal>();
      const waiting = new Set([...shown.waiting].filter((id) => !touched.has(id)));
      function addNews(ranked: Signal[]): void {
        // Whatever ranks below the last row is not news, only the start of the next page.
        const lastRow = shown.isComplete ? -1 : ranked.findLastIndex(({ id }) => rows.has(id));
        for (const { id } of lastRow < 0 ? ranked : ranked.slice(0, lastRow)) if (!hasRow(id)) waiting.add(id);
      }
      if (hasMissed) addNews(top.filter(({ id }) => !this.#leaving.has(id)));

      // The last rows are asked for too, to see what ranks above them.
      const lastRows = [...rows].slice(-OVERLAP);
      const unsure = [...touched].filter((id) => (hasRow(id) ? own.has(id) : isLinked(id)));
      for (const ids of batches(unsure, MOST_AT_ONCE - OVERLAP)) {
        const query = { ids: [...ids, ...lastRows].join(","), limit: MOST_AT_ONCE, agents: false };
        const { items: passing } = await list(route, query);
        for (const signal of passing) fresh.set(signal.id, signal);
        addNews(passing);
      }
      // Someone else's change leaves a row where it is, so that nothing moves under the reader.
      for (const ids of batches(
        stale.filter((id) => !own.has(id)),
        MOST_AT_ONCE,
      )) {
        for (const signal of await lookUp(route, ids)) fresh.set(signal.id, signal);
      }
      update((now) => {
        const dismissed = new Set(now.dismissed);
        for (const id of [...stale, ...own]) dismissed[fresh.has(id) && !this.#leaving.has(id) ? "delete" : "add"](id);
        return { ...tally, waiting, dismissed, items: now.items.map((signal) => fresh.get(signal.id) ?? signal) };
      });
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
