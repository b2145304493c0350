import { NO_TIME } from "../text/time.ts";
import type { Occurrence, Origin, Resolution, Signal, Subject } from "./signal.ts";

/** Positive if `a` is newer: by time, then by place in its ledger. */
export function compareAge(a: Occurrence, b: Occurrence): number {
  if (a.time !== b.time) return a.time - b.time;
  const [first, second] = [a.origin.ledger.location, b.origin.ledger.location];
  return first === second ? a.position - b.position : first > second ? 1 : -1;
}

// Most written reports are alone in their signals, so signals share these and replace them when they differ.
const NONE = [] as const;
const NO_AGENTS: Signal["agents"] = new Map();
const ONLY_SOURCE = { agent: ["agent"], auto: ["auto"] } as const;
const onlyAgent = new WeakMap<Origin, Signal["agents"]>();

/** The signal that these entries make. There must be at least one. */
export function signalOf(subject: Subject, entries: readonly Occurrence[]): Signal {
  const signal: Signal = {
    subject,
    open: false,
    count: 0,
    severity: "minor",
    firstSeen: NO_TIME,
    lastSeen: NO_TIME,
    agents: NO_AGENTS,
    owners: NONE,
    sources: NONE,
    tool: "",
    suggest: "",
    resolution: undefined,
    regressed: false,
    dropped: 0,
    issueUrl: "",
    // An array that is pushed to takes room for 17, and most written reports are alone in their signals.
    entries: entries.slice(),
    newest: entries[0] as Occurrence,
    newestWithTool: undefined,
    firstResolvedAt: Number.POSITIVE_INFINITY,
  };
  for (const entry of entries) takeIn(signal, entry);
  return signal;
}

/** Adds an entry to its signal. The result does not depend on the order in which entries are added. */
export function tally(signal: Signal, entry: Occurrence): void {
  signal.entries.push(entry);
  takeIn(signal, entry);
}

function takeIn(signal: Signal, entry: Occurrence): void {
  const { resolution } = entry;
  forgetPastResolve(signal);
  signal.issueUrl = laterIssue(signal.issueUrl, entry.origin.issueUrl);
  if (resolution) {
    if (!signal.resolution || resolution.time > signal.resolution.time) signal.resolution = resolution;
    if (resolution.time !== NO_TIME) signal.firstResolvedAt = Math.min(signal.firstResolvedAt, resolution.time);
  } else if (!signal.open) {
    if (signal.count > 0) forgetCounted(signal);
    signal.open = true;
  }
  if (!resolution || !signal.open) count(signal, entry);
  markRegressed(signal);
}

export function setPastResolves(signal: Signal, resolves: readonly Resolution[] | undefined): void {
  forgetPastResolve(signal);
  signal.subject.pastResolves = resolves;
  markRegressed(signal);
}

/** Whether its `resolution` comes from the history, and none of its entries bears it. */
const showsPastResolve = ({ subject, resolution }: Signal): boolean =>
  resolution !== undefined && subject.pastResolves?.includes(resolution) === true;

/** The signal as its entries alone make it. The history does not say whose entries a resolve was of. */
export function withoutHistory(signal: Signal): Signal {
  if (!signal.regressed || signal.lastSeen > signal.firstResolvedAt) return signal;
  return { ...signal, regressed: false, resolution: showsPastResolve(signal) ? undefined : signal.resolution };
}

function forgetPastResolve(signal: Signal): void {
  if (showsPastResolve(signal)) signal.resolution = undefined;
}

function markRegressed(signal: Signal): void {
  signal.regressed = signal.open && signal.lastSeen > signal.firstResolvedAt;
  if (!signal.open || signal.regressed) return;
  // An open entry from before a resolve means that another program took the stamp off, so that one doesn't count.
  const past = signal.subject.pastResolves?.findLast(({ time }) => time !== NO_TIME && time < signal.firstSeen);
  signal.regressed = past !== undefined;
  signal.resolution ??= past;
}

/** The entries that a signal's figures are made of: its open ones, or all once it is resolved. */
export const counted = ({ entries, count }: Signal): Occurrence[] =>
  entries.length === count ? entries : entries.filter(({ resolution }) => !resolution);

function count(signal: Signal, entry: Occurrence): void {
  const { origin, time } = entry;
  if (signal.count++ === 0 || compareAge(entry, signal.newest) > 0) {
    signal.newest = entry;
    signal.lastSeen = time;
  }
  if (origin.severity === "major") signal.severity = "major";
  if (origin.isDropped) signal.dropped++;
  countAgent(signal, origin);
  if (origin.owner !== "" && !signal.owners.includes(origin.owner)) signal.owners = signal.owners.concat(origin.owner);
  if (!signal.sources.includes(origin.source))
    signal.sources = signal.count === 1 ? ONLY_SOURCE[origin.source] : signal.sources.concat(origin.source);
  if (time !== NO_TIME && (signal.firstSeen === NO_TIME || time < signal.firstSeen)) signal.firstSeen = time;
  if (origin.tool !== "" && (!signal.newestWithTool || compareAge(entry, signal.newestWithTool) > 0)) {
    signal.newestWithTool = entry;
    signal.tool = origin.tool;
    signal.suggest = origin.suggest;
  }
}

function countAgent(signal: Signal, origin: Origin): void {
  const { label } = origin;
  if (signal.count === 1) {
    if (!onlyAgent.get(origin)?.has(label)) onlyAgent.set(origin, new Map([[label, 1]]));
    signal.agents = onlyAgent.get(origin) as Signal["agents"];
  } else {
    const agents = signal.count === 2 ? new Map(signal.agents) : (signal.agents as Map<string, number>);
    signal.agents = agents.set(label, (agents.get(label) ?? 0) + 1);
  }
}

/** Of two issues in one repository, the later has the longer or the higher number. */
const laterIssue = (a: string, b: string) => (b.length > a.length || (b.length === a.length && b > a) ? b : a);

/** Resolved entries count only until the first open one. */
function forgetCounted(signal: Signal): void {
  signal.count = signal.dropped = 0;
  signal.severity = "minor";
  signal.firstSeen = NO_TIME;
  signal.owners = signal.sources = NONE;
  signal.tool = signal.suggest = "";
  signal.newestWithTool = undefined;
}
