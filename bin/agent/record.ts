import { agentFrom, signedBy } from "../../src/capture/agent.ts";
import { disabledNotice } from "../../src/capture/vent.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import { FrictionError } from "../../src/errors.ts";
import { frictionLine, type Report } from "../../src/ledger/compose.ts";
import { appendLines } from "../../src/ledger/jsonl/append.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { databaseFrom } from "../open-database.ts";
import { plainLog } from "../plain-log.ts";
import { withWayOut } from "./sandbox.ts";
import { agentSettings } from "./settings.ts";

export async function record({ env, paths }: Invocation, report: Report): Promise<number> {
  const agent = agentFrom(env, process.cwd());
  const line = frictionLine(signedBy(agent, report), Date.now());
  if (!settingsFor(await agentSettings(paths), agent).enabled) {
    plainLog().info(disabledNotice(agent));
    return EXIT.done;
  }
  const database = await databaseFrom(env, plainLog());
  try {
    if (database) await database.store.append([{ text: line }]).finally(() => database.store.close());
    else appendLines(paths.ledger, `${line}\n`, { flush: true });
  } catch (error) {
    throw new FrictionError(withWayOut(error, "record_friction"));
  }
  process.stdout.write(`Recorded in ${database?.location ?? paths.ledger}\n`);
  return EXIT.done;
}
