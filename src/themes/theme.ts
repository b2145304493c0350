import type { Order } from "../backlog/rank.ts";
import type { Resolution, Signal, Subject } from "../backlog/signal.ts";
import { counted } from "../backlog/tally.ts";
import type { Kind, Owner, Severity } from "../ledger/entry.ts";
import { DAY, NO_TIME } from "../text/time.ts";
import { closingOf, closingsOf } from "./closings.ts";
import { labelOf, type Quote } from "./label.ts";

const MAJOR_WEIGHT = 3;
const NONE: readonly number[] = [];
const HALF_LIFE = 21 * DAY;

export interface ThemeName {
  /** "t" and eight or more hex digits, to show and type. */
  id: string;
  /** "t" and all sixteen, for buttons and records. */
  wholeId: string;
  /** What an operator named it, or "". */
  title: string;
  past?: ThemePast;
}

/** What was done about those of a theme's signals that have since left their ledgers. */
export interface ThemePast {
  resolves: Resolution[];
  issueUrl: string;
}

const byId: Order<Theme> = (a, b) => (a.wholeId < b.wholeId ? -1 : Number(a.wholeId > b.wholeId));
export const costliestFirst: Order<Theme> = (a, b) => b.cost - a.cost || b.lastSeen - a.lastSeen || byId(a, b);

export const weightOf = ({ severity }: { severity: Severity }): number => (severity === "major" ? MAJOR_WEIGHT : 1);

/** The signals that speak for a theme: the open ones that are not muted, or failing those the open ones, or else all. */
function speaking(all: readonly Signal[]): readonly Signal[] {
  const open = all.filter((signal) => signal.open);
  const unmuted = open.filter(({ subject }) => !subject.muted);
  return [unmuted, open].find(({ length }) => length > 0 && length < all.length) ?? all;
}

/**
 * Signals that are likely to be one problem, as one caller sees them: nothing in it, its label included, comes from an
 * entry out of that view. One signal alone is a theme too. Its figures are those of the moment when it was made.
 */
export class Theme implements ThemeName {
  readonly id: string;
  readonly wholeId: string;
  readonly title: string;
  readonly past: ThemePast | undefined;
  /** Open and resolved, oldest first. */
  readonly all: readonly Signal[];
  readonly open: boolean;
  /** One of `signals` is open and not muted. */
  readonly isListed: boolean;
  /** The entries of `signals`. */
  readonly count: number = 0;
  readonly cost: number;
  /** Ranks by cost, with each entry's share halved for every three weeks of its age. The order never changes by itself. */
  readonly heat: number;
  readonly severity: Severity;
  /** That of most of its entries. */
  readonly kind: Kind;
  readonly firstSeen: number = NO_TIME;
  readonly lastSeen: number = NO_TIME;
  /** The resolve that closed it, if it is closed or has come back since. */
  readonly resolution: Resolution | undefined;
  /** It was reported again after a resolve, in the same words or in others. */
  readonly regressed: boolean;
  readonly issueUrl: string;
  /** `signals` in no order, which spares finding the label. */
  readonly counted: readonly Signal[];
  #agents: { name: string; count: number }[] | undefined;
  #owners: Owner[] | undefined;
  #closings: readonly number[] | undefined;
  #quoted: { label: string; signals: Signal[] } | undefined;

  /** `chosen` are those of its signals that passed a filter. */
  constructor({ id, wholeId, title, past }: ThemeName, all: readonly Signal[], chosen = speaking(all)) {
    [this.id, this.wholeId, this.title, this.past, this.all, this.counted] = [id, wholeId, title, past, all, chosen];
    const agents = new Set<string>();
    let [weight, ofModel, recent] = [0, 0, 0];
    for (const signal of chosen) {
      for (const name of signal.agents.keys()) agents.add(name);
      this.count += signal.count;
      weight += signal.count * weightOf(signal);
      if (signal.subject.kind === "model") ofModel += signal.count;
      if (signal.firstSeen !== NO_TIME) this.firstSeen = Math.min(this.firstSeen || Infinity, signal.firstSeen);
      this.lastSeen = Math.max(this.lastSeen, signal.lastSeen);
    }
    for (const signal of chosen) recent += weightOf(signal) * fadedCount(signal, this.lastSeen);
    this.open = chosen.some(({ open }) => open);
    this.isListed = chosen.some(({ open, subject }) => open && !subject.muted);
    this.cost = Math.round(10 * weight * Math.sqrt(agents.size)) / 10;
    this.heat = Math.log2(recent * Math.sqrt(agents.size)) + this.lastSeen / HALF_LIFE;
    this.severity = weight > this.count ? "major" : "minor";
    this.kind = ofModel * 2 > this.count ? "model" : "harness";
    this.resolution = closingOf(all, past?.resolves);
    this.regressed = this.open && (this.resolution !== undefined || all.some(({ regressed }) => regressed));
    this.issueUrl = all.findLast(({ issueUrl }) => issueUrl)?.issueUrl ?? past?.issueUrl ?? "";
  }

  /** Its title, or else a clause from one of its summaries. */
  get label(): string {
    return this.title || this.#quote().label;
  }

  /** Those that its figures count: first the one that the label quotes, then the most costly. */
  get signals(): Signal[] {
    return this.#quote().signals;
  }

  /** The signal that its label quotes, or would if it had no title. */
  get lead(): Signal {
    return this.signals[0] as Signal;
  }

  /** How many `signals` there are, without ordering them. */
  get size(): number {
    return this.counted.length;
  }

  /** Most entries first. */
  get agents(): { name: string; count: number }[] {
    if (this.#agents) return this.#agents;
    const counts = new Map<string, number>();
    for (const { agents } of this.counted) {
      for (const [name, entries] of agents) counts.set(name, (counts.get(name) ?? 0) + entries);
    }
    const agents = Array.from(counts, ([name, count]) => ({ name, count }));
    this.#agents = agents.sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
    return this.#agents;
  }

  get owners(): Owner[] {
    this.#owners ??= [...new Set(this.counted.flatMap(({ owners }) => owners))].sort();
    return this.#owners;
  }

  /** All its entries, open or not. */
  get reports(): number {
    return this.all.reduce((sum, { entries }) => sum + entries.length, 0);
  }

  /** The times of the resolves that left none of its entries open. A new wording after one is a regression. */
  get closings(): readonly number[] {
    // The lines that its last resolve was of may be gone.
    this.#closings ??= this.resolution ? [...closingsOf(this.all), this.resolution.time] : NONE;
    return this.#closings;
  }

  /** The same theme, with the figures of only these signals. */
  counting(subjects: ReadonlySet<Subject>): Theme {
    const isChosen = ({ subject }: Signal) => subjects.has(subject);
    const isSame = subjects.size === this.size && this.counted.every(isChosen);
    return isSame ? this : new Theme(this, this.all, this.all.filter(isChosen));
  }

  /** Whether one of its signals has come back, by itself or as a new wording of what was resolved. */
  isBack(signal: Signal): boolean {
    return signal.regressed || (signal.open && signal.lastSeen > (this.resolution?.time ?? Infinity));
  }

  #quote(): { label: string; signals: Signal[] } {
    if (this.#quoted) return this.#quoted;
    const signals = this.counted.toSorted((a, b) => b.count * weightOf(b) - a.count * weightOf(a));
    const most = signals.reduce((a, b) => (b.count > a.count ? b : a));
    // Captured summaries are whole as they are, and share only their template's words.
    const sources = 2 * most.count > this.count || !most.sources.includes("agent") ? [most] : signals;
    const { label, from }: Quote = labelOf(sources.map(({ subject }) => subject.summary));
    const lead = sources[from] as Signal;
    this.#quoted = { label, signals: [lead, ...signals.filter((signal) => signal !== lead)] };
    return this.#quoted;
  }
}

/** A signal only gains entries, so a long one's sum is carried on from where it stopped. */
const faded = new WeakMap<Signal, { entries: number; sum: number; at: number }>();
const FEWEST_REMEMBERED = 16;

const fading = (age: number) => 2 ** (-age / HALF_LIFE);

/** A signal's count as of a time no earlier than its last entry, each entry counting for less the older it is. */
function fadedCount(signal: Signal, at: number): number {
  const { entries, lastSeen, open } = signal;
  const known = entries.length >= FEWEST_REMEMBERED && open ? faded.get(signal) : undefined;
  let sum = known ? known.sum * fading(lastSeen - known.at) : 0;
  for (const { time, resolution } of known ? entries.slice(known.entries) : counted(signal)) {
    if (!known || !resolution) sum += fading(lastSeen - time);
  }
  if (entries.length >= FEWEST_REMEMBERED && open) faded.set(signal, { entries: entries.length, sum, at: lastSeen });
  return sum * fading(at - lastSeen);
}
