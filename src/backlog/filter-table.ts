import { isCalled } from "../files/repository.ts";
import { KINDS, OWNERS, SEVERITIES, SOURCES } from "../ledger/entry.ts";
import { NO_TIME } from "../text/time.ts";
import { isSamePerson } from "./people.ts";
import type { Occurrence, Origin, Signal } from "./signal.ts";

/** A filter that keeps or drops a whole signal, or in a list of entries, each entry. */
interface Test<Value> {
  /** One of some words, a time or a person. A mark is given as a value of `is:`. */
  takes: readonly Value[] | "time" | "person" | "mark";
  about?: string;
  ofSignal(signal: Tested, wanted: Value): boolean;
  ofEntry(entry: Occurrence, wanted: Value): boolean;
}

export type Tested = Pick<Signal, "severity" | "sources" | "owners" | "lastSeen" | "issueUrl" | "entries"> & {
  subject: Pick<Signal["subject"], "kind" | "assignee" | "pastResolves">;
};

const test = <Value = number>(row: Test<Value>) => row;

// A new filter is a row in one of these tables. The grammar, the API and the console take their names from here.
export const TESTS = {
  kind: test({
    takes: KINDS,
    ofSignal: ({ subject }, kind) => subject.kind === kind,
    ofEntry: ({ subject }, kind) => subject.kind === kind,
  }),
  severity: test({
    takes: SEVERITIES,
    ofSignal: (signal, severity) => signal.severity === severity,
    ofEntry: ({ origin }, severity) => origin.severity === severity,
  }),
  source: test({
    takes: SOURCES,
    ofSignal: ({ sources }, source) => sources.includes(source),
    ofEntry: ({ origin }, source) => origin.source === source,
  }),
  owner: test({
    takes: OWNERS,
    ofSignal: ({ owners }, owner) => owners.includes(owner),
    ofEntry: ({ origin }, owner) => origin.owner === owner,
  }),
  since: test<number>({
    takes: "time",
    about: "Last seen at or after a date, or within a duration such as 7d",
    ofSignal: ({ lastSeen }, since) => lastSeen >= since,
    ofEntry: ({ time }, since) => time >= since,
  }),
  before: test<number>({
    takes: "time",
    about: "Last seen before a date, or longer ago than a duration such as 30d",
    ofSignal: ({ lastSeen }, before) => lastSeen !== NO_TIME && lastSeen < before,
    ofEntry: ({ time }, before) => time !== NO_TIME && time < before,
  }),
  assignee: test<string>({
    takes: "person",
    about: 'A name, or "me"',
    ofSignal: isAssignedTo,
    ofEntry: isAssignedTo,
  }),
};

/** Any number of these can stand beside one state, as in `is:muted is:unassigned`. */
const MARKS = {
  new: test<number>({
    takes: "mark",
    // One that came back is regressed, not new.
    ofSignal: ({ subject, entries }, since) =>
      since === NO_TIME ||
      (entries.every(({ time }) => time > since) && !subject.pastResolves?.some(({ time }) => time <= since)),
    ofEntry: ({ time }, since) => since === NO_TIME || time > since,
  }),
  unassigned: test<true>({
    takes: "mark",
    ofSignal: ({ subject }) => !subject.assignee,
    ofEntry: ({ subject }) => !subject.assignee,
  }),
  filed: test<true>({
    takes: "mark",
    ofSignal: ({ issueUrl }) => issueUrl !== "",
    ofEntry: ({ origin }) => origin.issueUrl !== "",
  }),
};

function isAssignedTo({ subject: { assignee } }: Pick<Tested, "subject">, person: string): boolean {
  return assignee !== undefined && isSamePerson(assignee, person);
}

const slashed = (path: string) =>
  `/${path.toLowerCase().replaceAll("\\", "/")}`.replace(/^\/+/, "/").replace(/(?:\.git)?\/?$/, "");

/** Filters that narrow each signal to some of its entries. A resolve under one of them touches only those. */
export const NARROWINGS = {
  agent: {
    about: "Counts only this agent's entries",
    holds: ({ agent, repo }: Pick<Origin, "agent" | "repo">, wanted: string) =>
      isCalled(wanted.toLowerCase(), agent.toLowerCase(), repo.toLowerCase()),
  },
  repo: {
    about: "Counts only the entries of the repository whose path ends like this: app, or client/app",
    // Other programs write only a workspace.
    holds: ({ repo, workspace }: Pick<Origin, "repo" | "workspace">, wanted: string) =>
      slashed(repo || workspace).endsWith(slashed(wanted)),
  },
  tag: {
    about: "Counts only the entries with this tag",
    holds: ({ tags }: Pick<Origin, "tags">, wanted: string) =>
      tags.some((tag) => tag.toLowerCase() === wanted.toLowerCase()),
  },
  harness: {
    about: "Counts only this harness's entries",
    // "gptme" covers "gptme:claude-code".
    holds: ({ harness }: Pick<Origin, "harness">, wanted: string) =>
      `${harness.toLowerCase()}:`.startsWith(`${wanted.toLowerCase()}:`),
  },
};

const ROWS = { ...TESTS, ...MARKS };

export type Tests = { [Name in keyof typeof ROWS]?: Parameters<(typeof ROWS)[Name]["ofEntry"]>[1] };
export type Narrowings = { [Name in keyof typeof NARROWINGS]?: string };

export const TEST_NAMES = Object.keys(TESTS) as (keyof typeof TESTS)[];
export const MARK_NAMES = Object.keys(MARKS) as (keyof typeof MARKS)[];
export const NARROWING_NAMES = Object.keys(NARROWINGS) as (keyof Narrowings)[];

const givenTests = (filter: Tests) =>
  [...TEST_NAMES, ...MARK_NAMES]
    .filter((name) => filter[name] !== undefined)
    .map((name) => [ROWS[name] as Test<unknown>, filter[name]] as const);

export function signalTest(filter: Tests): (signal: Tested) => boolean {
  const given = givenTests(filter);
  return (signal) => given.every(([row, wanted]) => row.ofSignal(signal, wanted));
}

export function entryTest(filter: Tests): (entry: Occurrence) => boolean {
  const given = givenTests(filter);
  return (entry) => given.every(([row, wanted]) => row.ofEntry(entry, wanted));
}

/** The narrowings that a filter gives, as names and values. */
export const narrowingsIn = (filter: Narrowings): [keyof Narrowings, string][] =>
  NARROWING_NAMES.flatMap((name) => (filter[name] ? [[name, filter[name]]] : []));
