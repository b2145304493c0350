import { firstOf } from "../backlog/rank.ts";
import { SECOND } from "../text/time.ts";
import { COUNT_EVERY } from "./decide.ts";
import type { Posted, Storm } from "./record.ts";

const WORST_NAMED = 5;
/** Slack allows about 50 edits a minute, for all channels together. */
export const STORM_EDIT_EVERY = 2 * SECOND;
/** They are written with every save, so only a destination's latest are kept current. */
const KEPT = 10;

export const worstOf = (posts: Posted[]): Posted[] =>
  firstOf(posts, WORST_NAMED, (a, b) => b.count - a.count).map((post) => ({ ...post, detail: "" }));

type Counted = Pick<Storm, "count" | "resolved" | "worst">;

/** What a storm's message shows once a batch has joined it. */
export function joined(storm: Counted | undefined, batch: Pick<Storm, "count" | "worst">): Counted {
  return {
    count: (storm?.count ?? 0) + batch.count,
    resolved: storm?.resolved ?? 0,
    worst: worstOf([...(storm?.worst ?? []), ...batch.worst]),
  };
}

/** One destination's storm messages, oldest first, among those that the journal stores. */
export class Storms {
  readonly #stored: Record<string, Storm>;
  readonly #prefix: string;

  constructor(stored: Record<string, Storm>, destination: string) {
    [this.#stored, this.#prefix] = [stored, `${destination} `];
  }

  get all(): Storm[] {
    return Object.entries(this.#stored).flatMap(([name, storm]) => (name.startsWith(this.#prefix) ? storm : []));
  }

  /** Those whose message has an edit coming. */
  get stale(): Storm[] {
    return this.all.filter(({ editAt }) => editAt !== undefined);
  }

  get(key: string): Storm | undefined {
    return this.#stored[this.#prefix + key];
  }

  set(storm: Storm): void {
    this.#stored[this.#prefix + storm.key] = storm;
    for (const { key } of this.all.slice(0, -KEPT)) this.delete(key);
  }

  delete(key: string): void {
    delete this.#stored[this.#prefix + key];
  }

  clear(): void {
    for (const { key } of this.all) this.delete(key);
  }

  /** Carries a change in one signal's alert into each storm that counts it. */
  follow(before: Posted, after: Posted): void {
    const resolves = Number(after.state === "resolved") - Number(before.state === "resolved");
    for (const key of after.storms ?? []) {
      const storm = this.get(key);
      if (!storm) continue;
      const isNamed = storm.worst.some(({ id }) => id === after.id);
      if (resolves === 0 && !isNamed && after.count <= (storm.worst.at(-1)?.count ?? 0)) continue;
      const worst = worstOf([...storm.worst.filter(({ id }) => id !== after.id), after]);
      const due = storm.editedAt + (resolves === 0 ? COUNT_EVERY : STORM_EDIT_EVERY);
      const editAt = Math.min(storm.editAt ?? due, due);
      this.#stored[this.#prefix + key] = { ...storm, worst, resolved: storm.resolved + resolves, editAt };
    }
  }
}
