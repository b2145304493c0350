import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { line, makeHome, put } from "../support/home.ts";
import { friction, launch } from "../support/process.ts";

const limitOf = (count) => `friction: { working_state_limit: ${count} }`;
const signalsIn = ({ stdout }) => stdout.split("\n- ").length - 1;

function homeWithFiveSignals() {
  const home = makeHome();
  home.append(...["a", "b", "c", "d", "e"].map((summary) => line(summary, { severity: "major", workspace: home.dir })));
  return home;
}

test("the remembered settings follow each edit, each --config and a deletion", async () => {
  const home = homeWithFiveSignals();
  const shown = async (...flags) => signalsIn(await friction(home, ["state", ...flags]));
  put(home.path("other.yaml"), limitOf(5));
  for (const count of [1, 2, 1]) {
    put(home.paths.config, limitOf(count));
    expect([await shown(), await shown("--config", "other.yaml"), await shown()]).toEqual([count, 5, count]);
  }
  rmSync(home.paths.config);
  expect(await shown()).toBe(3);
});

test("another build of the same version doesn't use what this one parsed", async () => {
  const home = homeWithFiveSignals();
  put(home.paths.config, limitOf(1));
  await friction(home, ["state"]);
  const remembered = join(home.paths.state, "parsed-configs.json");
  put(remembered, readFileSync(remembered, "utf8").replace('"working_state_limit":1', '"working_state_limit":4'));
  expect(signalsIn(await friction(home, ["state"]))).toBe(4);

  cpSync(inject("built"), home.path("upgrade"), { recursive: true });
  const args = [home.path("upgrade/friction.js"), "hook", "claude-code"];
  const upgraded = launch(process.execPath, args, { env: home.env, cwd: home.dir });
  upgraded.child.stdin.end('{"hook_event_name":"SessionStart"}');
  await upgraded.exited;
  expect(signalsIn({ stdout: JSON.parse(upgraded.stdout).hookSpecificOutput.additionalContext })).toBe(1);
});
