import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type Finding, failed, passed } from "../../adapters/platform.ts";
import { ALERTS } from "../../src/alerts/store.ts";
import type { Core } from "../../src/core.ts";
import { fileError } from "../../src/errors.ts";
import { discoverLedgers, isUsualPlaces } from "../../src/ledger/discover.ts";
import { JsonlStore } from "../../src/ledger/jsonl/store.ts";
import type { Ledger } from "../../src/ledger/store.ts";
import { NO_ENTRIES } from "../../src/sources/source.ts";
import { SourceStore } from "../../src/sources/store.ts";
import { number, plural } from "../../src/text/words.ts";
import { databases } from "../open-core.ts";
import { rehearseResolve, unwritable } from "./access.ts";

export async function checkLedgers(core: Core): Promise<Finding[]> {
  const { backlog, paths, settings } = core;
  if (databases.has(core)) return checkDatabase(core);
  // Our own ledgers are put out of the way, or a glob that matches one would seem to match nothing.
  const findsNothing = (path: string) =>
    discoverLedgers(
      { ...paths, ledger: paths.config, vents: paths.config },
      { ...settings, ledgers: [{ path }] },
    ).every(({ role }) => role !== "other");
  const findings: Finding[] = [];
  for (const ledger of backlog.ledgers) findings.push(...(await checkLedger(ledger, paths.state)));
  return [
    ...findings,
    ...(settings.ledgers ?? [])
      .filter(({ path }) => !isUsualPlaces(path, paths) && findsNothing(path))
      .map(({ path }) =>
        existsSync(path) ? passed(`Folder ${path} has no log yet`) : failed(`No ledger matches ${path}`, PATH_FIX),
      ),
  ];
}

/** With a database no file is followed, which an agent on this machine would not notice. */
async function checkDatabase({ own, paths, settings }: Core): Promise<Finding[]> {
  const { error } = own.store.health();
  if (error) return [failed(error, "Check FRICTION_DATABASE_URL and the database's own log.")];
  const files = discoverLedgers(paths, settings).filter(({ location }) => existsSync(location));
  const unfollowed = files.map(({ location }) =>
    passed(`Ledger ${location} is not followed; "friction push" sends it to the hub`),
  );
  return [...(await checkLedger(own, paths.state)), ...unfollowed];
}

const PATH_FIX = "Correct it under ledgers in the config, unless its agent has yet to record anything.";

async function checkLedger({ name, location, role, store }: Ledger, state: string): Promise<Finding[]> {
  const { exists, entries, skipped, skippedCount, error } = store.health();
  const isFile = store instanceof JsonlStore;
  const refusal = isFile && (exists || error) ? await rehearseResolve(location, state) : undefined;
  if (error) return [failed(error, refusal?.fix ?? "Make it a file that this user may read, or name another.")];
  if (!exists && role === "other" && !existsSync(dirname(location))) {
    return [failed(`Ledger ${location} is missing, and so is its folder`, PATH_FIX)];
  }
  const held = exists ? plural(entries, "entry", "entries") : "no file yet";
  const format = store instanceof SourceStore ? store.log.source.format : undefined;
  const isProse = format === "markdown" && exists && entries === 0;
  const about = format ? `${format}, ${isProse ? NO_ENTRIES : held}` : held;
  const findings: Finding[] = [passed(`Ledger ${name}: ${location} (${about})`)];
  if (refusal) findings.push(failed(refusal.text, refusal.fix));
  const problem = isFile && !exists && role === "own" && unwritable(dirname(location));
  if (problem) findings.push(failed(problem, "Give this user write access, or nothing can be recorded."));
  if (skippedCount > 0) {
    const lines = skipped.map(({ line, cause }) => `${location}:${line}: ${cause}`);
    if (skippedCount > lines.length) lines.push(`and ${number(skippedCount - lines.length)} more`);
    const text = [`Ledger ${name} has ${plural(skippedCount, "skipped line")}`, ...lines].join("\n");
    findings.push(failed(text, "Mend or delete those lines, and check the program that wrote them."));
  }
  return findings;
}

export async function checkState(core: Core): Promise<Finding[]> {
  const { state, paths } = core;
  const database = databases.get(core);
  const where = database?.location ?? paths.state;
  const problem = !database && unwritable(where);
  if (problem) {
    return [failed(problem, "Give this user write access, or set XDG_STATE_HOME to another folder.")];
  }
  const findings: Finding[] = [];
  const { history, historyProblem } = core;
  if (historyProblem) findings.push(failed(historyProblem, "Mend that. No entry is lost meanwhile."));
  if (history.damaged > 0) {
    const text = `${history.location} has ${plural(history.damaged, "damaged line")}`;
    findings.push(failed(text, "Delete those lines. All other decisions still hold."));
  }
  try {
    const { damaged } = await state.readRecords(ALERTS);
    const text = `${where} has ${plural(damaged, "damaged alert record")}`;
    if (damaged > 0) findings.push(failed(text, "Restart the server, which finds those alerts again."));
  } catch (error) {
    findings.push(failed(fileError("read", where, error).message, "Give this user access."));
  }
  return findings.length > 0 ? findings : [passed(`State ${where}`)];
}
