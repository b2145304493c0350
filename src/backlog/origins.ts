import { ByTraits } from "../ledger/by-traits.ts";
import type { Entry, Owner } from "../ledger/entry.ts";
import type { Ledger } from "../ledger/store.ts";
import { mask } from "../text/secrets.ts";
import type { Origin } from "./signal.ts";

/** Whether this owner makes an entry of this agent major. */
export type IsMajorOwner = (owner: Owner, agent: string) => boolean;

/** Hands out one `Origin` for each combination of traits in a ledger. */
export class Origins {
  readonly #ledger: Ledger;
  readonly #isMajorOwner: IsMajorOwner;
  readonly #known = new ByTraits((entry) => this.#originOf(entry));

  constructor(ledger: Ledger, isMajorOwner: IsMajorOwner) {
    this.#ledger = ledger;
    this.#isMajorOwner = isMajorOwner;
  }

  of(entry: Entry): Origin {
    return this.#known.of(entry);
  }

  #originOf(entry: Entry): Origin {
    const origin: Origin = {
      ledger: this.#ledger,
      agent: mask(entry.agent) || this.#ledger.name,
      isAnonymous: entry.agent === "",
      source: entry.source,
      owner: entry.owner,
      tool: mask(entry.tool),
      suggest: mask(entry.suggest),
      pushedBy: entry.pushedBy,
      declaredSeverity: entry.severity,
      severity: entry.severity,
    };
    this.#grade(origin);
    return origin;
  }

  /** Applies changed settings, and says whether any severity changed. */
  regrade(): boolean {
    return this.#known.all.filter((origin) => this.#grade(origin)).length > 0;
  }

  #grade(origin: Origin): boolean {
    const before = origin.severity;
    const byOwner = origin.owner !== "" && this.#isMajorOwner(origin.owner, origin.agent);
    origin.severity = byOwner ? "major" : origin.declaredSeverity;
    return origin.severity !== before;
  }
}
