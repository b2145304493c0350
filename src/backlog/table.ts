import { type Entry, isSameStamp, type Key } from "../ledger/entry.ts";
import { NO_ROW } from "../ledger/key-index.ts";
import { mask } from "../text/secrets.ts";
import { NO_TIME, parseTime } from "../text/time.ts";
import type { Occurrence, Origin, Resolution, Signal, Subject } from "./signal.ts";

/** Every entry of every ledger, as columns: an object per entry would take four times the memory. */
export class EntryTable {
  readonly keys: Key[] = [];
  readonly times: number[] = [];
  readonly positions: number[] = [];
  readonly origins: (Origin | undefined)[] = [];
  readonly subjects: (Subject | undefined)[] = [];
  readonly resolutions: (Resolution | undefined)[] = [];
  readonly #issueUrls = new Map<number, string>();
  readonly #free: number[] = [];
  #last: { stamp: Entry["stamp"]; resolution: Resolution } | undefined;

  /** The row for a new entry; `write` it before asking for another. */
  vacantRow(): number {
    return this.#free.pop() ?? this.keys.length;
  }

  write(row: number, entry: Entry, origin: Origin, subject: Subject): void {
    this.keys[row] = entry.key;
    this.times[row] = entry.time;
    this.positions[row] = entry.position;
    this.origins[row] = origin;
    this.subjects[row] = subject;
    this.resolutions[row] = this.#resolutionOf(entry);
    if (entry.issueUrl !== "") this.#issueUrls.set(row, mask(entry.issueUrl));
    else if (this.#issueUrls.size > 0) this.#issueUrls.delete(row);
  }

  vacate(row: number): void {
    this.origins[row] = this.subjects[row] = this.resolutions[row] = undefined;
    this.#issueUrls.delete(row);
    this.#free.push(row);
  }

  occurrence(row: number): Occurrence {
    return {
      key: this.keys[row] as Key,
      time: this.times[row] as number,
      position: this.positions[row] as number,
      subject: this.subjects[row] as Subject,
      origin: this.origins[row] as Origin,
      resolution: this.resolutions[row],
    };
  }

  /** Positive if row `a` is newer: by time, then by place in its ledger. */
  compareAge(a: number, b: number): number {
    const byTime = (this.times[a] as number) - (this.times[b] as number);
    if (byTime !== 0) return byTime;
    const [first, second] = [this.origins[a]?.ledger.location ?? "", this.origins[b]?.ledger.location ?? ""];
    if (first !== second) return first > second ? 1 : -1;
    return (this.positions[a] as number) - (this.positions[b] as number);
  }

  /** The signal that these rows make. */
  signalOf(subject: Subject, rows: Iterable<number>): Signal {
    const signal: Signal = {
      subject,
      open: false,
      count: 0,
      severity: "minor",
      firstSeen: NO_TIME,
      lastSeen: NO_TIME,
      agents: new Map(),
      owners: [],
      sources: [],
      tool: "",
      suggest: "",
      resolution: undefined,
      regressed: false,
      issueUrl: "",
      rows: [],
      newestRow: NO_ROW,
      toolRow: NO_ROW,
      firstResolvedAt: Number.POSITIVE_INFINITY,
    };
    for (const row of rows) this.tally(signal, row);
    return signal;
  }

  /** Adds one row to a signal. The result does not depend on the order in which rows are added. */
  tally(signal: Signal, row: number): void {
    const resolution = this.resolutions[row];
    signal.rows.push(row);
    if (this.#issueUrls.size > 0) signal.issueUrl = greater(signal.issueUrl, this.#issueUrls.get(row) ?? "");
    if (resolution) {
      if (!signal.resolution || resolution.time > signal.resolution.time) signal.resolution = resolution;
      if (resolution.time !== NO_TIME) signal.firstResolvedAt = Math.min(signal.firstResolvedAt, resolution.time);
    } else if (!signal.open) {
      if (signal.count > 0) forgetCounted(signal);
      signal.open = true;
    }
    if (!resolution || !signal.open) this.#count(signal, row);
    signal.regressed = signal.open && signal.lastSeen > signal.firstResolvedAt;
  }

  #count(signal: Signal, row: number): void {
    const origin = this.origins[row] as Origin;
    const time = this.times[row] as number;
    signal.count++;
    if (origin.severity === "major") signal.severity = "major";
    signal.agents.set(origin.agent, (signal.agents.get(origin.agent) ?? 0) + 1);
    if (origin.owner !== "" && !signal.owners.includes(origin.owner))
      signal.owners = signal.owners.concat(origin.owner);
    if (!signal.sources.includes(origin.source)) signal.sources = signal.sources.concat(origin.source);
    if (time !== NO_TIME && (signal.firstSeen === NO_TIME || time < signal.firstSeen)) signal.firstSeen = time;
    if (signal.newestRow === NO_ROW || time > signal.lastSeen || this.compareAge(row, signal.newestRow) > 0) {
      signal.newestRow = row;
      signal.lastSeen = time;
    }
    if (origin.tool !== "" && (signal.toolRow === NO_ROW || this.compareAge(row, signal.toolRow) > 0)) {
      signal.toolRow = row;
      signal.tool = origin.tool;
      signal.suggest = origin.suggest;
    }
  }

  /** The entries of one action come together, and share one object. */
  #resolutionOf({ stamp }: Entry): Resolution | undefined {
    if (!stamp) return undefined;
    if (!isSameStamp(stamp, this.#last?.stamp)) {
      const resolution = { at: stamp.at, time: parseTime(stamp.at), by: mask(stamp.by), reason: mask(stamp.reason) };
      this.#last = { stamp, resolution };
    }
    return this.#last?.resolution;
  }
}

/** Of two issues in one repository, the later has the longer or the higher number. */
const greater = (a: string, b: string) => (b.length > a.length || (b.length === a.length && b > a) ? b : a);

/** Resolved entries count only until the first open one. */
function forgetCounted(signal: Signal): void {
  signal.count = 0;
  signal.severity = "minor";
  signal.firstSeen = signal.lastSeen = NO_TIME;
  signal.agents.clear();
  signal.owners.length = signal.sources.length = 0;
  signal.tool = signal.suggest = "";
  signal.newestRow = signal.toolRow = NO_ROW;
}
