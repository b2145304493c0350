import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Group, inTurns, type Result } from "../measure.ts";
import { COMMAND, makeSite, type Site } from "../site.ts";

let calls = 0;

export const hookPayload = (cwd: string, fields: object): string =>
  JSON.stringify({ session_id: `session-${calls++}`, tool_use_id: `call-${calls}`, cwd, ...fields });

export const shellCall = (command: string) => ({
  hook_event_name: "PostToolUse",
  tool_name: "Bash",
  tool_input: { command },
  tool_response: { stdout: "", stderr: "" },
});

const START = { hook_event_name: "SessionStart", source: "startup" };

export const bareNode = () => spawnSync(process.execPath, ["-e", "0"], { env: {} });

/** Each run has a workspace and a session of its own, so that no limit or earlier answer cuts it short. */
export async function beside(
  what: string,
  within: number,
  site: Site,
  args: string[],
  fields?: object,
  expected = /(?:)/,
): Promise<Result> {
  const folders = Array.from({ length: 41 }, () => mkdtempSync(join(site.home, "workspace-")));
  const run = () => {
    const cwd = folders.pop() as string;
    const input = fields ? hookPayload(cwd, fields) : "";
    const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], { env: site.env, cwd, input });
    if (status !== 0 || !expected.test(`${stdout}`)) throw new Error(`${what} failed: ${stdout}${stderr}`);
  };
  return { what, ...(await inTurns(folders.length, run, bareNode)), against: "node -e 0", target: { within } };
}

export const firstAgentIn = ({ ledger }: Site): string =>
  /"agent": ?"([^"]+)"/.exec(readFileSync(ledger, "latin1"))?.[1] as string;

export const agents: Group = async function* () {
  const site = makeSite("S", { friction: { working_state_limit: 3 } });
  const named = { ...site, env: { ...site.env, FRICTION_AGENT: firstAgentIn(site) } };
  const hook = ["hook", "claude-code"];
  yield beside("A hook that records nothing", 1.75, site, hook, shellCall("cd app && npm test -- --run"));
  yield beside("A hook that records, S", 3.5, site, hook, shellCall("cat src/index.ts"));
  yield beside("A hook that returns working state, S", 3.5, named, hook, START, /OPEN FRICTION/);
  const alone = makeSite("S", { friction: { working_state_limit: 3 } });
  writeFileSync(alone.ledger, readFileSync(alone.ledger, "utf8").replace(/,"agent":"[^"]*"/g, ""));
  yield beside("The same, when every entry is that agent's", 3.5, alone, hook, START, /OPEN FRICTION/);
  yield beside("vent, S", 3.5, site, ["vent", "the sandbox has no network"]);
  yield beside("vent with no config file", 2, makeSite("S"), ["vent", "the sandbox has no network"]);
};
