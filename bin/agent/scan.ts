import { readFileSync } from "node:fs";
import { HARNESS_NAMES, type HarnessName } from "../../adapters/hooks/harness.ts";
import { PLACES } from "../../adapters/hooks/places.ts";
import { frictionIn, type ScanSurroundings, type Transcript, transcriptsIn } from "../../adapters/hooks/scan.ts";
import { installedHooks } from "../../adapters/hooks/setup/hooks-file.ts";
import { variableIn } from "../../adapters/hooks/setup/launcher.ts";
import { UsageError } from "../../commands/grammar.ts";
import { View } from "../../src/backlog/view.ts";
import { type Agent, agentFrom, signedBy } from "../../src/capture/agent.ts";
import { type Found, Recorded, TIMES_DIFFER_BY } from "../../src/capture/recorded.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import type { Core } from "../../src/core.ts";
import { codeOf, FrictionError, fileError } from "../../src/errors.ts";
import { exportEntries, followArchive } from "../../src/insight/export.ts";
import { frictionLine, serialise } from "../../src/ledger/compose.ts";
import { inertLine } from "../../src/text/inert.ts";
import { mask } from "../../src/text/secrets.ts";
import { parseDuration } from "../../src/text/time.ts";
import { number, plural, withCount } from "../../src/text/words.ts";
import { inZone, localZone, typedDate } from "../../src/text/zone.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { openCore } from "../open-core.ts";
import { plainLog } from "../plain-log.ts";
import { runVerb, type VerbFlags } from "../run-verb.ts";

export interface ScanFlags extends VerbFlags {
  since: string;
  dryRun?: boolean;
}

interface Tally {
  summary: string;
  severity: string;
  count: number;
}

/** Each append waits for the disk, so entries go in batches. */
const BATCH = 2000;

export async function scan(invocation: Invocation, flags: ScanFlags): Promise<number> {
  const { env, paths } = invocation;
  const since = startOf(flags.since);
  let isComplete = true;
  const warn = ({ message }: Error) => {
    plainLog().warn(message);
    isComplete = false;
  };
  const folders = HARNESS_NAMES.flatMap((harness) => {
    const folder = PLACES[harness](paths.home, env).transcriptsIn;
    return folder ? [{ harness, folder }] : [];
  });
  // The oldest go first, so that a call counts in the session that made it and not in a fork.
  const transcripts = folders
    .flatMap(({ harness, folder }) => transcriptsIn(folder, harness, since, warn))
    .sort((a, b) => a.madeAt - b.madeAt);

  const tallies = new Map<string, Tally>();
  let known = 0;
  const core = await openCore(invocation, plainLog());
  const progress = progressOver(transcripts);
  try {
    const recorded = await recordedIn(core, since);
    const around = surroundings(invocation, core, since);
    const waiting: Found[] = [];
    for (const transcript of transcripts) {
      for await (const [found, offset] of skippingUnreadable(transcript, around, warn)) {
        const fresh = recorded.keepNew(found);
        known += found.length - fresh.length;
        for (const one of fresh) count(tallies, one);
        if (!flags.dryRun && waiting.push(...fresh) >= BATCH) await append(core, waiting.splice(0));
        progress.show(offset);
      }
      progress.finish(transcript);
    }
    await append(core, waiting);
  } finally {
    progress.clear();
    await core.close();
  }

  const worst = [...tallies.values()].sort((a, b) => a.severity.localeCompare(b.severity) || b.count - a.count);
  const entries = worst.reduce((sum, tally) => sum + tally.count, 0);
  const say = (text: string) => process.stdout.write(`${text}\n`);
  if (flags.json) {
    say(serialise({ transcripts: transcripts.length, entries, already_recorded: known, worst: worst.slice(0, 10) }));
  } else if (transcripts.length === 0) {
    say(`No transcript has changed since ${flags.since} in ${folders.map(({ folder }) => folder).join(", ")}.`);
  } else {
    const what = `${plural(entries, "entry", "entries")} from ${plural(transcripts.length, "transcript")}`;
    const others = known > 0 ? `; ${number(known)} had been recorded already` : "";
    say(`${flags.dryRun ? "Would record" : "Recorded"} ${what}${others}.\n`);
    if (!flags.dryRun) await runVerb(invocation, "", flags);
    else
      for (const { severity, count, summary } of worst.slice(0, 10)) say(`${withCount(severity, count)}  ${summary}`);
  }
  return isComplete ? EXIT.done : EXIT.failed;
}

function startOf(given: string): number {
  const duration = parseDuration(given);
  if (duration !== undefined) return Date.now() - duration;
  const date = typedDate(given);
  if (!date) throw new UsageError(`--since takes a time such as 12h or 30d, or a date such as 2026-03-01.`);
  return date.needsZone ? inZone(date.time, localZone()) : date.time;
}

/** The archive counts too, or friction that was resolved long ago would come back. */
async function recordedIn(core: Core, since: number): Promise<Recorded> {
  const recorded = new Recorded();
  const archive = await followArchive(core, {});
  try {
    const fault = core.own.store.health().error ?? archive?.store.health().error;
    if (fault) throw new FrictionError(fault);
    for await (const batch of exportEntries(new View(core.backlog), { source: "auto", since: since - TIMES_DIFFER_BY }))
      for (const { entry } of batch) recorded.add(entry);
  } finally {
    await archive?.store.close();
  }
  return recorded;
}

function surroundings({ env, paths }: Invocation, core: Core, since: number): ScanSurroundings {
  const agents = new Map<string, Agent>();
  /** The name that the harness's hooks record under, so that its past and its future are one agent's. */
  function givenName(harness: HarnessName): string {
    try {
      const [hook] = installedHooks(harness, readFileSync(PLACES[harness](paths.home, env).hooksFile, "utf8"));
      return variableIn(hook?.command ?? "", "FRICTION_AGENT");
    } catch {
      return "";
    }
  }
  return {
    since,
    toolsUsed: new Set(),
    settings: (agent) => settingsFor(core.settings, agent),
    agentAt(harness, cwd) {
      const key = `${harness}/${cwd}`;
      if (!agents.has(key)) {
        const name = givenName(harness);
        agents.set(key, cwd ? agentFrom({ ...env, FRICTION_AGENT: name }, cwd) : { name: name || harness });
      }
      return agents.get(key) as Agent;
    },
  };
}

async function* skippingUnreadable(transcript: Transcript, around: ScanSurroundings, warn: (error: Error) => void) {
  try {
    yield* frictionIn(transcript, around);
  } catch (error) {
    // A harness deletes its old transcripts when it starts.
    if (codeOf(error) !== "ENOENT") warn(fileError("read", transcript.path, error));
  }
}

function count(tallies: Map<string, Tally>, { report: { summary, severity = "minor" } }: Found): void {
  const tally = tallies.get(summary) ?? { summary: inertLine(mask(summary)), severity, count: 0 };
  tally.count++;
  tallies.set(summary, tally);
}

async function append(core: Core, found: Found[]): Promise<void> {
  const lines = found.map(({ report, agent, time }) =>
    frictionLine(signedBy(agent, { ...report, isBackfill: true }), time),
  );
  if (lines.length > 0) await core.own.store.append(lines.map((text) => ({ text })));
}

/** One line that changes on a terminal, and otherwise a line every few seconds. */
function progressOver(transcripts: Transcript[]) {
  const { stderr } = process;
  const megabytes = (bytes: number) => number(Math.ceil(bytes / 1e6));
  const total = transcripts.reduce((sum, { size }) => sum + size, 0);
  let [files, bytes, shownAt] = [0, 0, 0];
  return {
    show(offset: number) {
      if (Date.now() - shownAt < (stderr.isTTY ? 100 : 5000)) return;
      shownAt = Date.now();
      const line = `Reading transcript ${files + 1} of ${transcripts.length}: ${megabytes(bytes + offset)} of ${megabytes(total)} MB`;
      stderr.write(stderr.isTTY ? `\r${line}` : `${line}\n`);
    },
    finish({ size }: Transcript) {
      files++;
      bytes += size;
    },
    clear: () => stderr.isTTY && stderr.write("\r\x1b[K"),
  };
}
