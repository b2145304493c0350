import { setTimeout } from "node:timers/promises";
import { select, triage } from "../backlog/triage.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { FrictionError } from "../errors.ts";
import { randomId } from "../ledger/compose.ts";
import type { StateDocument } from "../state/state.ts";
import { MINUTE, SECOND } from "../text/time.ts";
import type { Draft } from "./draft.ts";
import { isConfiguredRepo } from "./issue-address.ts";
import { type Tracker, TrackerError } from "./tracker.ts";
import { current } from "./walk-backlog.ts";

/** An issue that was made, or is being made. It is written before the request, so a crash leaves a trace. */
export interface Filing {
  /** Hidden in the issue's body, to find it by if the answer is lost. */
  marker: string;
  repo: string;
  /** Whole ids. */
  signals: string[];
  startedAt: number;
  /** Until then, its request may still be under way. */
  heldUntil: number;
  url?: string;
}

export const FILINGS: StateDocument<Filing[]> = { name: "filings", version: 1, empty: [], hasShape: Array.isArray };

export interface Filed {
  url: string;
  /** False if an earlier call made it. */
  isNew: boolean;
  /** One message for each ledger in which `issue_url` could not be stored. */
  failures: string[];
}

const HOLD_MS = 2 * MINUTE;
/** A request whose answer was lost may take effect a little later still. */
const LATE_MS = 5 * SECOND;
const WAIT = { stepMs: 50, steps: 400 };

const filingOf = (filings: Filing[], signals: ReadonlySet<string>) =>
  filings.find((filing) => filing.signals.some((id) => signals.has(id)));

/** The issue that we made for any of these signals, even if their entries no longer say so. */
export async function filedUrl({ state }: Core, signals: readonly string[]): Promise<string | undefined> {
  return filingOf(await state.read(FILINGS), new Set(signals))?.url;
}

/** Makes one issue for these signals, however many callers and processes ask, and links their entries to it. */
export async function fileOnce(
  core: Core,
  tracker: Tracker,
  { repo, signals, draft, by }: { repo: string; signals: string[]; draft: Draft; by: string },
): Promise<Filed> {
  const wanted = new Set(signals);
  const marker = `<!-- frictiond issue ${randomId()} -->`;
  for (let step = 0; step < WAIT.steps; step++) {
    const claim = { marker, repo, signals, startedAt: core.clock(), heldUntil: core.clock() + HOLD_MS };
    const withClaim = (filings: Filing[]) => (filingOf(filings, wanted) ? filings : [...filings, claim]);
    const filing =
      filingOf(await core.state.read(FILINGS), wanted) ??
      (filingOf(await core.state.update(FILINGS, withClaim), wanted) as Filing);
    const isNew = filing.marker === marker;
    const url = isNew ? await create(core, tracker, filing, draft) : await settle(core, tracker, filing);
    if (url) return { url, isNew, failures: await link(core, filing.signals, url, by) };
    await setTimeout(WAIT.stepMs);
  }
  throw new FrictionError("An earlier request to file this is still under way. Ask again in two minutes.");
}

async function create(core: Core, tracker: Tracker, filing: Filing, { title, body }: Draft): Promise<string> {
  let url: string | undefined;
  try {
    url = await tracker.create(filing.repo, title, `${body}\n\n${filing.marker}`);
  } catch (error) {
    if (error instanceof TrackerError && error.fault !== "unknown") {
      await amend(core, filing, undefined);
      throw error;
    }
    url = await tracker.find(filing.repo, filing.marker, filing.startedAt).catch(() => undefined);
    if (!url) {
      await amend(core, filing, { heldUntil: core.clock() + LATE_MS });
      throw new FrictionError(`${(error as Error).message} It is safe to ask again: that looks for the issue first.`);
    }
  }
  await amend(core, filing, { url });
  return url;
}

/** A filing's address. One that was left unfinished is looked for, and forgotten if no issue came of it. */
export async function settle(core: Core, tracker: Tracker, filing: Filing): Promise<string | undefined> {
  if (filing.url || filing.heldUntil > core.clock()) return filing.url;
  const url = await tracker.find(filing.repo, filing.marker, filing.startedAt).catch((error) => {
    // A repository that is no longer set must not block its signals for ever.
    const isAbandoned = error.fault === "refused" && !isConfiguredRepo(filing.repo, core.settings);
    if (!isAbandoned) throw error;
  });
  await amend(core, filing, url ? { url } : undefined);
  return url || undefined;
}

/** Changes a filing that has no address yet, or with no `change` drops it. */
async function amend({ state }: Core, filing: Filing, change: Partial<Filing> | undefined): Promise<void> {
  await state.update(FILINGS, (filings) => {
    const known = filings.find(({ marker }) => marker === filing.marker);
    if (known?.url) return filings;
    const others = filings.filter((other) => other !== known);
    return change ? [...others, { ...filing, ...change }] : others;
  });
}

/** Stores `issue_url` on the signals that lack it, and returns what failed. */
export async function link(core: Core, signals: readonly string[], issueUrl: string, by: string): Promise<string[]> {
  const view = new View(core.backlog);
  const unlinked = current(view, signals).filter((signal) => signal.issueUrl === "");
  const selection = select(view, unlinked, () => true);
  return (await triage(core, selection, { type: "link", issueUrl, by })).failures;
}
