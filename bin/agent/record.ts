import { type Known, knownOf, NOTHING_KNOWN } from "../../commands/agent/known.ts";
import { knownText } from "../../commands/agent/results.ts";
import { idOfReport } from "../../src/answers/match.ts";
import { View } from "../../src/backlog/view.ts";
import { type Agent, agentFrom, signedBy } from "../../src/capture/agent.ts";
import { disabledNotice } from "../../src/capture/vent.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import { Core, type CoreOptions } from "../../src/core.ts";
import { FrictionError, messageOf } from "../../src/errors.ts";
import { frictionLine, type Report, serialise } from "../../src/ledger/compose.ts";
import type { Entry } from "../../src/ledger/entry.ts";
import { appendLines } from "../../src/ledger/jsonl/append.ts";
import { parseLine } from "../../src/ledger/parse.ts";
import { indexCache } from "../caches.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { databaseFrom } from "../open-database.ts";
import { plainLog } from "../plain-log.ts";
import { withWayOut } from "./sandbox.ts";
import { agentSettings } from "./settings.ts";

export async function record({ env, paths }: Invocation, report: Report, json = false): Promise<number> {
  const agent = agentFrom(env, process.cwd());
  const line = frictionLine(signedBy(agent, report), Date.now());
  const settings = await agentSettings(paths);
  if (!settingsFor(settings, agent).enabled) {
    plainLog().info(disabledNotice(agent));
    if (json) process.stdout.write(`${serialise(NOTHING_KNOWN)}\n`);
    return EXIT.done;
  }
  const database = await databaseFrom(env, plainLog());
  try {
    if (database) await database.store.append([{ text: line }]);
    else appendLines(paths.ledger, `${line}\n`, { flush: true });
  } catch (error) {
    await database?.store.close();
    throw new FrictionError(withWayOut(error, "record_friction"));
  }
  // The entry is stored, and nothing from here on may make it look as if it were not.
  const entry = parseLine(line) as Entry;
  const known = await lookUp(
    { paths, log: plainLog(), database, cache: indexCache(paths), hurried: { settings, stallMs: 100, agent } },
    agent,
    entry,
  ).catch((error) => void plainLog().warn(messageOf(error)));
  const result = known ?? { ...NOTHING_KNOWN, id: idOfReport(entry).slice(0, 8) };
  const opening = `Recorded ${result.id} in ${database?.location ?? paths.ledger}`;
  process.stdout.write(`${json ? serialise(result) : knownText(opening, result, { withTools: false })}\n`);
  return EXIT.done;
}

async function lookUp(
  options: CoreOptions,
  agent: Agent,
  { kind, summary, detail }: Entry,
): Promise<Known | undefined> {
  const core = await Core.open(options);
  try {
    const signal = new View(core.backlog).named(kind, summary);
    return signal && (await knownOf({ core, agent }, signal.subject, detail));
  } finally {
    await core.close();
  }
}
