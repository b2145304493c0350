import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { jsonLines, makeHome, put } from "../support/home.ts";
import { friction, launch } from "../support/process.ts";
import { startModel } from "./model.ts";
import { CODEX, PROGRAMS } from "./programs.ts";

/** A harness calls outside hosts by itself, so it is never started where it could reach one. */
function requireNoNetwork() {
  const devices = Array.from(readFileSync("/proc/net/dev", "utf8").matchAll(/^\s*(\S+):/gm), ([, name]) => name);
  if (devices.join() !== "lo" || !process.env.HARNESS_CACHE)
    throw new Error(
      'A harness runs only in a network namespace with nothing but loopback. Use "npm run test:harnesses".',
    );
}

/** What a user's /hooks does: Codex says what each hook's hash is, and that goes into its config. */
async function trustCodexHooks(home, options) {
  const { child, exited } = launch(process.execPath, [CODEX, "app-server"], options);
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [options.cwd] } },
  ];
  for (const request of requests) child.stdin.write(`${JSON.stringify(request)}\n`);
  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks)
      appendFileSync(home.path(".codex/config.toml"), `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    child.stdin.end();
  }
  await exited;
}

/** A real harness in a scratch home, working in the repository `shop`, after `friction setup --write`. */
export async function openHarness(name) {
  requireNoNetwork();
  const program = PROGRAMS[name];
  const model = await startModel();
  const home = makeHome({ PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, SHELL: "/bin/bash" });
  const cwd = home.path("shop");
  const env = { ...home.env, ...program.env(model.url) };
  execFileSync("git", ["init", "--quiet", cwd], { env: home.env });
  for (const [path, text] of Object.entries(program.files(model.url))) put(home.path(path), text);

  const rig = {
    home,
    cwd,
    shell: program.shell,
    mcp: program.mcp,
    /** Runs our own command in the repository. */
    friction: (...args) => friction(home, args, { cwd }),
    /** The ledger, as lines such as "minor harness tool 'Read' raised Error". */
    recorded: () =>
      (existsSync(home.ledger) ? home.entries() : []).map(
        ({ severity, kind, summary }) => `${severity} ${kind} ${summary}`,
      ),
    /** The ledgers' lines, with the vents last. */
    entries: () => [home.ledger, home.paths.vents].filter(existsSync).flatMap(jsonLines),
    /**
     * One headless run, in which the model makes each call in turn and then ends. A step may be a function that does
     * something first and returns the call. Gives each request that the model got, as JSON text: `heard[n]` came after
     * `n` steps.
     */
    async run(prompt, steps = [], { resume = false } = {}) {
      Object.assign(model, { steps: [...steps], requests: [] });
      const [command, ...args] = program.command(prompt, resume);
      const running = launch(command, args, { cwd, env });
      running.child.stdin.end();
      const code = await running.exited;
      if (code !== 0 || model.steps.length > 0)
        throw new Error(
          `${name} exited ${code}, ${model.steps.length} steps early:\n${running.stdout}${running.stderr}`,
        );
      return model.requests;
    },
  };
  await rig.friction("setup", name, "--write");
  if (name === "codex") await trustCodexHooks(home, { cwd, env });
  return rig;
}
