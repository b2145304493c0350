import { spawnSync } from "node:child_process";
import { type Group, inTurns } from "../measure.ts";
import { COMMAND, makeSite } from "../site.ts";
import { bareNode } from "./agents.ts";

export const cli: Group = async function* () {
  for (const [what, size, within] of [
    ["friction, S", "S", 8],
    ["friction, 5,000 written reports", "reports5000", 20],
  ] as const) {
    const { env } = makeSite(size);
    const run = () => {
      const { status, stderr } = spawnSync(process.execPath, [COMMAND], { env });
      if (status !== 0) throw new Error(`${what} failed: ${stderr}`);
    };
    yield { what, ...(await inTurns(11, run, bareNode)), against: "node -e 0", target: { within } };
  }
};
