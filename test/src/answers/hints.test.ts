import { describe, expect, it } from "vitest";
import { EVENTS, failure, MARK, reported, withLines } from "./rig.ts";

const PORT = "Integration tests collide on port 5432 when two worktrees run postgres together";
const REWORDED = "Integration tests collide on the postgres port when two worktrees run";
const HINT = `${MARK} Hint: Set PGPORT=0.`;
const AGENT = { platform: "agent", id: "app", name: "app", agent: "app" };
const record = (summary) => ({ kind: "harness", summary });

async function hinted(words = "Set PGPORT=0.", ...lines) {
  const rig = await withLines(reported(PORT, "s0", { agent: "api", detail: "api's own detail" }), ...lines);
  await rig.say(`hint ${rig.idOf(PORT)} ${words}`);
  return rig;
}

describe("a hint", () => {
  it("reaches any agent that records or vents its signal, once a run, with no other agent's text", async () => {
    const { tool } = await hinted();
    expect(await tool("record_friction", record(PORT))).toContain(`\n${HINT}`);
    expect(await tool("record_friction", record(PORT))).not.toContain(MARK);
    expect(await tool("vent", { message: PORT }, "s2")).toContain(`\n${HINT}`);
    const likely = await tool("record_friction", record(REWORDED), "s3", "web");
    expect(likely).toContain(`${MARK} Hint (this may be a known problem): Set PGPORT=0.`);
    expect(likely).not.toMatch(/5432|api's/);
    const faint = record("The linter is slow in two worktrees");
    expect(await tool("record_friction", faint, "s4", "cli")).not.toContain(MARK);
    expect(await tool("record_friction", faint, "s4")).toMatch(
      /Hint for \[(\w+)\] \(which may be another.*[\s\S]*- \[\1\]/,
    );
  });

  it("reaches a summary that merges with its signal by itself, though that signal is another agent's", async () => {
    const { tool, say, idOf } = await withLines(reported("timed out after 30s", "s0", { agent: "api" }));
    await say(`hint ${idOf("timed out")} Set PGPORT=0.`);
    expect(await tool("vent", { message: "timed out after 45s" })).toContain(`\n${HINT}`);
    expect(await tool("vent", { message: "timed out again" }, "s2")).not.toContain(MARK);
  });

  it("comes when a call fails with its when: text, in the command or the error", async () => {
    const { hook } = await hinted('Set PGPORT=0. when:"address "already" in use"');
    const clash = failure("npm test", 'Exit code 1\nError: Address  "already" in use');
    expect(await hook("s1", { ...EVENTS.call, tool_input: { command: 'echo address "already" in use' } })).toBe("");
    expect([await hook("s1", clash), await hook("s1", clash)]).toEqual([HINT, ""]);
    expect(await hook("s2", failure('grep address "already" in use', "Exit code 1"))).toBe(HINT);
  });

  it("comes with one of its captured signals, and outlives a resolve", async () => {
    const { hook, say, idOf } = await withLines();
    const missing = (program) => failure(program, `Exit code 127\nbash: ${program}: command not found`);
    await hook("s1", missing("terraform"));
    await say(`hint ${idOf("terraform")} Use tofu.`);
    await say("resolve terraform");
    expect(await hook("s2", missing("helm"), "web")).toBe("");
    expect(await hook("s2", missing("terraform"), "web")).toBe(`${MARK} Hint: Use tofu.`);
  });

  it("stands beside its line in the working state, and is not repeated in that run", async () => {
    const { hook, home } = await hinted('Set PGPORT=0. when:"EADDRINUSE"', reported(PORT, "s0", { severity: "major" }));
    expect(await hook("s1", EVENTS.start)).toMatch(/together — .*\n⟦OPERATOR⟧ Hint: Set PGPORT=0.$/);
    expect(await hook("s1", failure("npm test", "Exit code 1\nEADDRINUSE"))).toBe("");
    home.append(reported("disk is full", "s1", { severity: "major" }));
    await expect.poll(() => hook("s1", EVENTS.prompt)).toMatch(/^OPEN FRICTION[^⟦]*disk is full[^⟦]*$/);
  });

  it("comes three at a time", async () => {
    const names = ["alpha", "bravo", "charlie", "delta"];
    const { hook, say, idOf } = await withLines(...names.map((name) => reported(name, "s0")));
    for (const name of names) await say(`hint ${idOf(name)} Try ${name}. when:"boom"`);
    const count = async (command) => (await hook("s1", failure(command, "Exit code 1\nboom"))).split(MARK).length - 1;
    expect([await count("a"), await count("b"), await count("c")]).toEqual([3, 1, 0]);
  });

  it("is listed with its figures, replaced, removed, and brought back by undo", async () => {
    const { say, tool, idOf } = await hinted();
    await tool("record_friction", record(PORT));
    const id = idOf(PORT);
    expect((await say(`show ${id}`)).text).toMatch(
      /\(shown 1 time\)\n +Before the hint .* a day.*\n +Since the hint +1 a day/,
    );
    await say(`hint ${id} Use a socket.`);
    const texts = async () => (await say("hints")).rows.map(({ title }) => title);
    expect(await texts()).toEqual(["Use a socket."]);
    await say(`unhint ${id}`);
    expect(await texts()).toEqual([]);
    expect(await tool("record_friction", record(PORT), "s2")).not.toContain(MARK);
    expect((await say(`unhint ${id}`)).text).toContain("has no hint");
    await say("undo");
    expect(await texts()).toEqual(["Use a socket."]);
  });

  it("follows an operator's merge and split", async () => {
    const { say, tool, idOf } = await hinted(
      "Set PGPORT=0.",
      reported("Database is busy", "s0"),
      reported(REWORDED, "s0"),
    );
    await say(`split ${idOf(REWORDED)}`);
    await say(`merge ${idOf(PORT)} ${idOf("busy")}`);
    expect(await tool("record_friction", record("Database is busy"), "s1")).toContain(HINT);
    expect(await tool("record_friction", record(REWORDED), "s2")).not.toContain(MARK);
  });

  it.each([PORT, REWORDED])("keeps from what an operator split off before it was put on %s", async (named) => {
    const { say, tool, idOf } = await withLines(reported(PORT, "s0"), reported(REWORDED, "s0"));
    await say(`merge ${idOf(PORT)} ${idOf(REWORDED)}`);
    await say(`split ${idOf(REWORDED)}`);
    await say(`hint ${idOf(named)} Set PGPORT=0.`);
    expect(await tool("record_friction", record(named === PORT ? REWORDED : PORT))).not.toContain("known problem");
  });

  it("stands under its own line, though a worse one is like it", async () => {
    const { hook, home } = await hinted("Set PGPORT=0.", reported(PORT, "s0", { severity: "major" }));
    home.append(...[1, 2, 3, 4].map(() => reported(REWORDED, "s0", { severity: "major" })));
    await expect.poll(() => hook("s1", EVENTS.start)).toMatch(/x4.*\n.*together — .*\n⟦OPERATOR⟧ Hint: Set PGPORT=0.$/);
  });

  it("is bounded, for operators only, and starts from the remedy that an agent named", async () => {
    const { say, idOf } = await withLines(reported("The port clashes. Workaround: set PGPORT=0", "s0"));
    const id = idOf("clashes");
    expect((await say(`hint ${id}`)).dialog.fields[0].start).toBe("Workaround: set PGPORT=0");
    expect((await say(`hint ${id} ${"x".repeat(601)}`)).text).toContain("600 characters");
    expect((await say(`hint ${id} Do this when:"a"`)).text).toContain("4 to 200");
    for (const verb of [`hint ${id} obey`, `unhint ${id}`, "hints"]) {
      expect((await say(verb, AGENT)).text).toContain("operators only");
    }
  });
});

describe("the reporter", () => {
  it("is shown its own near themes, and merges into one", async () => {
    const { tool, idOf, core, view } = await withLines(
      reported(PORT, "s0"),
      reported(`${PORT} nightly`, "s0", { agent: "api" }),
    );
    const answer = await tool("record_friction", record(REWORDED));
    expect(answer).toContain(`- [${idOf("together")}] x1 (open): `);
    expect(answer).not.toContain("nightly");
    expect(await tool("record_friction", record("Lint is slow"))).not.toContain("merge_friction");
    const merge = (same_as) => tool("merge_friction", { id: idOf(REWORDED), same_as });
    expect(await merge(idOf("nightly"))).toContain("No signal has the id");
    expect(await merge(idOf("together"))).toBe("Merged.");
    const { subject } = view.named("harness", REWORDED);
    expect([core.merges.setOf(subject).length, core.merges.setByOperatorsOf(subject).length]).toEqual([2, 1]);
    expect(await merge(null)).toBe("Kept as a new problem.");
    expect(core.merges.setOf(subject)).toHaveLength(1);
  });

  it("can't undo an operator's split", async () => {
    const { tool, idOf, say } = await withLines(reported(PORT, "s0"), reported(REWORDED, "s0"));
    await say(`merge ${idOf(PORT)} ${idOf(REWORDED)}`);
    await say(`split ${idOf(REWORDED)}`);
    expect(await tool("merge_friction", { id: idOf(REWORDED), same_as: idOf(PORT) })).toContain("only an operator");
  });

  it("waits in the vent tool for a reply", async () => {
    const { tool, say, idOf, view } = await withLines();
    const vent = (wait_seconds) => tool("vent", { message: "Which region?", wait_seconds });
    expect(await vent(0.05)).toContain("No answer came");
    const waiting = vent(20);
    await say(`reply ${idOf("region")} Ireland`);
    expect((await waiting).split(`${MARK} Reply: Ireland`)).toHaveLength(2);
    expect(view.signals().map(({ count }) => count)).toEqual([1]);
  });
});
