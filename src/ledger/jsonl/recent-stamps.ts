import { NO_TIME } from "../../text/time.ts";
import type { Entry, Key, Stamp } from "../entry.ts";
import { rankedKey, unrankedKey } from "../identity.ts";
import type { Edit } from "../store.ts";
import { TRIM_WINDOW_MS } from "./editor.ts";

/** protoAgent's trim can read a ledger before a resolve and write it back afterwards, which undoes the stamps. */
export class RecentStamps {
  readonly #wanted = new Map<Key, Stamp | undefined>();
  #forget: NodeJS.Timeout | undefined;

  remember(entries: readonly Entry[]): void {
    for (const { key, stamp } of entries) this.#wanted.set(key, stamp);
    clearTimeout(this.#forget);
    this.#forget = setTimeout(() => this.#wanted.clear(), TRIM_WINDOW_MS).unref();
  }

  /** The edits that put back what was undone in these entries. `hasSeen` knows the keys lately in the ledger. */
  repairs(revised: readonly Entry[], hasSeen: (key: Key) => boolean): Edit[] {
    // When a trim drops one of two identical entries, the other takes its key and only seems to have changed.
    const isUnique = (entry: Entry) =>
      (entry.id !== "" || entry.time !== NO_TIME) && !hasSeen(rankedKey(unrankedKey(entry), 1));
    return revised.filter(isUnique).flatMap(({ key, stamp }): Edit[] => {
      const wanted = this.#wanted.get(key);
      if (!this.#wanted.has(key) || Boolean(wanted) === Boolean(stamp)) return [];
      return [{ keys: [key], amendment: wanted ? { type: "resolve", stamp: wanted } : { type: "reopen" } }];
    });
  }
}
