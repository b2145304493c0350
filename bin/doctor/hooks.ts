import { exec } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { HARNESS_NAMES, type HarnessName, PING } from "../../adapters/hooks/harness.ts";
import { HARNESSES } from "../../adapters/hooks/harnesses.ts";
import { PLACES } from "../../adapters/hooks/places.ts";
import { untrustedHooks } from "../../adapters/hooks/setup/codex-trust.ts";
import { type InstalledHook, installedHooks } from "../../adapters/hooks/setup/hooks-file.ts";
import type { Finding } from "../../adapters/platform.ts";
import { failed, passed } from "../../adapters/platform.ts";
import { messageOf } from "../../src/errors.ts";
import { firstLine } from "../../src/text/clip.ts";
import type { Invocation } from "../invocation.ts";

const read = (path: string) => (existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : "");
const eventsOf = (hooks: InstalledHook[]) => hooks.map(({ event }) => event).join(", ");

/** A harness says little or nothing of a hook that fails, so each of ours is run here. */
export async function checkHooks(invocation: Invocation): Promise<Finding[]> {
  const checks = HARNESS_NAMES.map((harness) =>
    check(harness, invocation).catch((error): Finding[] => [
      failed(`Can't read the settings of ${harness}: ${messageOf(error)}`, "Correct that file."),
    ]),
  );
  return (await Promise.all(checks)).flat();
}

async function check(harness: HarnessName, { env, paths }: Invocation): Promise<Finding[]> {
  const { hooksFile, mcpFile } = PLACES[harness](paths.home, env);
  const text = read(hooksFile);
  // Settings with no hook of ours are not ours to judge, and Gemini CLI allows comments in its own.
  const hooks = text.includes("friction") ? installedHooks(harness, text.replace(/^\s*\/\/.*/gm, "")) : [];
  if (hooks.length === 0) return [];
  const problems: Finding[] = [];
  const report = (problem: string, fix = `Run "friction setup ${harness} --write".`) =>
    problems.push(failed(`Hooks for ${harness} in ${hooksFile}: ${problem}`, fix));

  for (const command of new Set(hooks.map(({ command }) => command).filter(Boolean))) {
    const fault = await faultOf(command, env);
    if (fault) report(`${eventsOf(hooks.filter((hook) => hook.command === command))} can't run (${fault})`);
  }
  const missing = Object.keys(HARNESSES[harness].events).filter((event) => !hooks.some((hook) => hook.event === event));
  if (missing.length > 0) report(`there is none for ${missing.join(", ")}`);
  const untrusted = harness === "codex" ? untrustedHooks(hooks, hooksFile, read(mcpFile)) : [];
  if (untrusted.length > 0)
    report(`Codex skips ${eventsOf(untrusted)}, which it does not trust`, "Start Codex and trust them with /hooks.");
  return problems.length > 0 ? problems : [passed(`Hooks for ${harness} in ${hooksFile}`)];
}

function faultOf(command: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return new Promise((resolve) => {
    const { stdin } = exec(command, { env, timeout: 20_000 }, (error, output, complaint) => {
      const why = firstLine(complaint.trim()) || (error?.killed ? "no answer in 20 s" : "it gave no answer");
      resolve(!error && output.includes(PING) ? undefined : why);
    });
    stdin?.on("error", () => {}).end(JSON.stringify({ hook_event_name: PING }));
  });
}
