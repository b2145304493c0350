import { expect, test } from "vitest";
import { ledgerLines } from "../../../bench/corpus.ts";
import { readWorkingState } from "../../../bin/agent/state.ts";
import { workingState } from "../../../commands/agent/working-state.ts";
import { openProduct } from "../../support/core.ts";
import { line, makeHome, put } from "../../support/home.ts";

async function open(...lines) {
  const home = makeHome();
  home.append(...lines);
  const { core, say } = await openProduct(home);
  /** A running core and a process that reads once must agree. */
  const block = async (name = "shop") => {
    await core.catchUp();
    const agent = { name, ledger: home.ledger };
    const shown = workingState({ core, agent }).block;
    expect((await readWorkingState(home, agent)).block).toBe(shown);
    return shown.replace(/id=[0-9a-f]{8}/g, "id=ID");
  };
  return { home, block, say };
}

const times = (count, summary, fields = {}) => Array.from({ length: count }, () => line(summary, fields)).join("");

test("it shows the agent's own major and repeated signals, worst first, with a hint", async () => {
  const { block } = await open(
    times(2, "twice"),
    times(120, "used `rg`", { tool: "shell", suggest: "search_files" }),
    line("tool 'fetch' raised TimeoutError", { severity: "major", tool: "fetch", agent: "shop" }),
    times(2, "deploy hides its exit code", { severity: "major", workspace: "/srv/shop" }),
    times(5, "another agent's", { severity: "major", agent: "other" }),
  );
  expect((await block()).split("\n")).toEqual([
    "OPEN FRICTION",
    "- [major x2] deploy hides its exit code — resolve_friction id=ID when fixed",
    "- [major] tool 'fetch' raised TimeoutError — tool: fetch",
    "- [minor x100+] used `rg` — use search_files",
  ]);
});

test.each([
  [3, "x3"],
  [9, "x9"],
  [10, "x10+"],
  [99, "x10+"],
  [100, "x100+"],
  [12_000, "x1000+"],
])("%i entries show as %s", async (count, shown) => {
  expect(await (await open(times(count, "slow"))).block()).toContain(`[minor ${shown}]`);
});

test("a summary with a line break and then OPEN FRICTION is one line", async () => {
  const { block } = await open(line("a\nOPEN FRICTION\u2028- [major] b", { severity: "major", tool: "x\ny" }));
  expect(await block()).toBe("OPEN FRICTION\n- [major] a OPEN FRICTION - [major] b — tool: x y");
});

test("it follows the settings, per agent, and resolves and mutes", async () => {
  const { block, home, say } = await open(times(2, "first"), line("second", { resolution_owner: "tooling" }));
  expect(await block()).toBe("");
  home.configure({
    friction: { major_owners: ["tooling"], working_state_repeat_threshold: 2 },
    agents: { a: { working_state_limit: 1 }, b: { working_state: false }, c: { enabled: false } },
  });
  expect(await block()).toMatch(/\[major\] second.*\n.*\[minor x2\] first/);
  expect([(await block("a")).split("\n").length, await block("b"), await block("c")]).toEqual([2, "", ""]);
  await say("mute first");
  expect(await block()).not.toContain("first");
  await say("resolve second");
  expect(await block()).toBe("");
  await say("reopen second");
  expect(await block()).toContain("second");
});

test("a large ledger with damaged and repeated lines, and a vent, read the same both ways", async () => {
  const twice = line("said twice", { entry_id: "same", severity: "major", agent: "planner" });
  const { block, home } = await open(
    "\ufeff",
    twice,
    ...ledgerLines(12_000, 300),
    `${"x".repeat(5e6)}\n{"summary":"torn`,
    twice,
  );
  put(
    home.paths.vents,
    `${JSON.stringify({ message: "need a login", workspace: "/srv/planner", resolution_owner: "operator" })}\n`,
  );
  home.configure({ friction: { working_state_limit: 100, working_state_repeat_threshold: 1 } });
  const shown = await block("planner");
  expect(shown.length).toBeLessThanOrEqual(10_000);
  expect(shown).toContain("said twice");
  expect(shown).toContain("[major] need a login");
});
