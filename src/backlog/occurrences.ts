import { type Entry, isSameStamp, type Owner } from "../ledger/entry.ts";
import { KeyMap } from "../ledger/key-map.ts";
import type { Arrival, Ledger } from "../ledger/store.ts";
import { type Clock, DAY, NO_TIME, parseTime } from "../text/time.ts";
import type { Namesakes } from "./namesakes.ts";
import { type Occurrence, type Origin, type Resolution, type Subject, shownText } from "./signal.ts";

/** Whether this owner makes an entry of this agent major. */
export type IsMajorOwner = (owner: Owner, agent: { name: string; repo: string }) => boolean;

/** A clock that names no zone can be most of a day ahead. A date beyond that is wrong. */
const MOST_AHEAD = DAY;

/** One ledger's entries as the backlog keeps them, by key. What many of them share is masked and stored once. */
export class Occurrences extends KeyMap<Occurrence> {
  readonly #ledger: Ledger;
  readonly #isMajorOwner: IsMajorOwner;
  readonly #clock: Clock;
  readonly #namesakes: Namesakes;
  readonly #origins = new Map<string, Origin>();
  #last: { stamp: Entry["stamp"]; resolution: Resolution } | undefined;
  #lastTime = NO_TIME;

  constructor(ledger: Ledger, isMajorOwner: IsMajorOwner, clock: Clock, namesakes: Namesakes) {
    super();
    this.#namesakes = namesakes;
    [this.#ledger, this.#isMajorOwner, this.#clock] = [ledger, isMajorOwner, clock];
  }

  /** Adds the entry, in place of any with its key. */
  put(entry: Entry, subject: Subject, arrival: Arrival): Occurrence {
    const occurrence = {
      key: entry.key,
      time: this.#timeOf(entry, arrival),
      position: entry.position,
      subject,
      origin: this.#originOf(entry),
      resolution: this.#resolutionOf(entry),
    };
    this.set(entry.key, occurrence);
    return occurrence;
  }

  /** Applies changed settings, and says whether any severity changed. */
  regrade(): boolean {
    return [...this.#origins.values()].filter((origin) => this.#grade(origin)).length > 0;
  }

  /** An entry from the far future would stay the latest for ever, so it takes its arrival's time or its predecessor's. */
  #timeOf({ key, time }: Entry, arrival: Arrival): number {
    const isBelievable = time <= this.#lastTime || time <= this.#clock() + MOST_AHEAD;
    if (!isBelievable) return this.get(key)?.time ?? (arrival === "live" ? this.#clock() : this.#lastTime);
    if (time > this.#lastTime) this.#lastTime = time;
    return time;
  }

  #originOf(entry: Entry): Origin {
    const { agent, source, owner, tool, suggest, pushedBy, severity, issueUrl, isDropped } = entry;
    const { repo, sentBy, harness, tags } = entry;
    const workspace = repo ? "" : entry.workspace;
    const place = `${repo}\0${workspace}\0${sentBy}\0${harness}\0${tags.join()}`;
    const name = [place, agent, source, owner, tool, suggest, pushedBy, severity, issueUrl, isDropped].join("\0");
    let origin = this.#origins.get(name);
    if (origin) return origin;
    const shownAgent = shownText(agent) || this.#ledger.name;
    origin = {
      ledger: this.#ledger,
      agent: shownAgent,
      label: shownAgent,
      isAnonymous: agent === "",
      harness: shownText(harness),
      tags: tags.map(shownText),
      source,
      owner,
      tool: shownText(tool),
      suggest: shownText(suggest),
      pushedBy,
      sentBy,
      repo: shownText(repo),
      workspace: shownText(workspace),
      issueUrl: shownText(issueUrl),
      isDropped,
      declaredSeverity: severity,
      severity,
    };
    this.#grade(origin);
    this.#origins.set(name, origin);
    this.#namesakes.add(origin);
    return origin;
  }

  #grade(origin: Origin): boolean {
    const before = origin.severity;
    const byOwner = origin.owner !== "" && this.#isMajorOwner(origin.owner, { name: origin.agent, repo: origin.repo });
    origin.severity = byOwner ? "major" : origin.declaredSeverity;
    return origin.severity !== before;
  }

  /** The entries of one resolve come together, so they can share one object. */
  #resolutionOf({ stamp }: Entry): Resolution | undefined {
    if (!stamp) return undefined;
    if (!isSameStamp(stamp, this.#last?.stamp)) {
      const resolution = {
        at: stamp.at,
        time: parseTime(stamp.at),
        by: shownText(stamp.by),
        reason: shownText(stamp.reason),
      };
      this.#last = { stamp, resolution };
    }
    return this.#last?.resolution;
  }
}
