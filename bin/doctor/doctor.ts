import { existsSync } from "node:fs";
import type { Finding } from "../../adapters/platform.ts";
import { failed, passed } from "../../adapters/platform.ts";
import { readConfig } from "../../src/config/live.ts";
import type { Core } from "../../src/core.ts";
import { messageOf } from "../../src/errors.ts";
import { inert } from "../../src/text/inert.ts";
import { mask } from "../../src/text/secrets.ts";
import { plural } from "../../src/text/words.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { openCore } from "../open-core.ts";
import { plainLog } from "../plain-log.ts";
import { checkDestinations, checkPlatforms, sendTests } from "./destinations.ts";
import { checkGitHub } from "./github.ts";
import { checkHooks } from "./hooks.ts";
import { checkProxies } from "./proxies.ts";
import { checkSettings } from "./settings.ts";
import { checkLedgers, checkState } from "./storage.ts";

interface DoctorFlags {
  sendTest?: boolean;
  json?: boolean;
}

/** Checks all that a server needs. It listens on no port and sends no alert unasked, so it can run beside one. */
export async function doctor(invocation: Invocation, flags: DoctorFlags): Promise<number> {
  const safe = (text: string) => inert(mask(text));
  const findings = (await examine(invocation, flags)).map((finding) => ({
    ok: finding.ok,
    text: safe(finding.text),
    fix: finding.ok ? "" : safe(finding.fix),
  }));
  const failures = findings.filter(({ ok }) => !ok).length;
  const indented = (text: string) => text.replaceAll("\n", "\n      ");
  const lines = findings.map(({ ok, text, fix }) => indented(ok ? `ok    ${text}` : `FAIL  ${text}\nFix: ${fix}`));
  const report = [...lines, "", failures === 0 ? "All is well." : `${plural(failures, "problem")} found.`].join("\n");
  process.stdout.write(`${flags.json ? JSON.stringify({ ok: failures === 0, findings }) : report}\n`);
  return failures === 0 ? EXIT.done : EXIT.failed;
}

async function examine(invocation: Invocation, { sendTest }: DoctorFlags): Promise<Finding[]> {
  const { env, paths } = invocation;
  const stopped = (error: unknown, fix: string): Finding =>
    failed(messageOf(error), `${fix}, then run this again: the other checks depend on it.`);
  try {
    await readConfig(paths);
  } catch (error) {
    return [stopped(error, "Correct the config file")];
  }
  const usesDefaults = existsSync(paths.config) ? "" : " is absent, so the defaults apply";
  const config: Finding = passed(`Config ${paths.config}${usesDefaults}`);
  let core: Core;
  let proxies: Finding[];
  try {
    proxies = checkProxies(env);
    core = await openCore(invocation, plainLog());
  } catch (error) {
    return [config, stopped(error, "Mend that")];
  }
  try {
    return [
      config,
      ...proxies,
      ...(await checkLedgers(core)),
      ...(await checkState(core)),
      ...(await checkSettings(core.settings, env)),
      ...(await checkHooks(invocation)),
      ...(await checkGitHub(core, env)),
      ...(await checkPlatforms(core.settings, env)),
      ...(await (sendTest ? sendTests(core, env) : checkDestinations(core, env))),
    ];
  } finally {
    await core.close();
  }
}
