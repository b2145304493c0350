import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathsFrom } from "../../src/config/paths.ts";
import { frictionLine } from "../../src/ledger/compose.ts";
import { appendLines } from "../../src/ledger/jsonl/append.ts";
import { SECOND } from "../../src/text/time.ts";
import { demoAgents } from "./demo-agents.ts";
import { arrival, history } from "./demo-reports.ts";
import { serve } from "./serve.ts";
import type { Part } from "./server.ts";

const ARRIVAL_MS = 4 * SECOND;

/** The server in a home of its own, with none of the user's tokens, paths or ports. */
export async function demo(userEnv: NodeJS.ProcessEnv, flags: { chat?: boolean }): Promise<number> {
  const home = mkdtempSync(join(tmpdir(), "friction-demo-"));
  const { USER, USERNAME, NO_COLOR, TERM, FRICTION_TOKEN } = userEnv;
  const env = { HOME: home, USER, USERNAME, NO_COLOR, TERM, FRICTION_TOKEN };
  const paths = pathsFrom(env);

  const keepArriving: Part = async ({ core }) => {
    let count = 0;
    const timer = setInterval(
      () => appendLines(paths.ledger, `${frictionLine(arrival(count++), core.clock())}\n`),
      ARRIVAL_MS,
    );
    return {
      banner: ["Demo: sample entries keep arriving, and all is deleted on exit."],
      stop: async () => clearInterval(timer),
    };
  };
  try {
    mkdirSync(dirname(paths.config), { recursive: true });
    writeFileSync(paths.config, "http:\n  port: 0\n");
    appendLines(
      paths.ledger,
      history(Date.now())
        .map(({ report, time }) => `${frictionLine(report, time)}\n`)
        .join(""),
    );
    return await serve({ env, paths }, flags, [keepArriving, demoAgents]);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
