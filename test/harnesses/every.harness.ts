import { describe, expect, test } from "vitest";
import { HARNESS_NAMES } from "../../adapters/hooks/harness.ts";
import { openHarness } from "./rig.ts";

const LOOPING = "You are looping";

describe.each(HARNESS_NAMES)("%s", (name) => {
  test("after set-up it gets its working state, may use our tools, hears of a loop, a reply and a hint, and resumes whole", async () => {
    const { run, shell, mcp, friction, entries, recorded } = await openHarness(name);
    expect((await friction("doctor")).stdout).toContain(`ok    Hooks for ${name}`);
    await friction("record", "the deploy key has expired", "--severity", "major");

    const idOf = async (word) => JSON.parse((await friction("list", word, "--json")).stdout).items[0].id;
    const redTest = shell("echo 1 failed at $$; exit 1");
    const refused = mcp("tracker", "fail", { error: "no such board" });
    const heard = await run("tidy the first shelf", [
      mcp("friction", "record_friction", { kind: "harness", summary: "the linter hides its config" }),
      mcp("friction", "vent", { message: "staging is locked" }),
      ...[redTest, redTest, redTest],
      ...[refused, refused, refused],
      shell("true"),
      async () => {
        await friction("reply", await idOf("staging"), "It is unlocked now.");
        await friction("hint", await idOf("linter"), "Use the mirror.", "when:no route to registry");
        return shell("true");
      },
      shell("echo no route to registry; exit 1"),
      async () => {
        await friction("resolve", await idOf("linter"), "reason:", "it prints it now");
        return mcp("friction", "resolve_friction", { id: "ffffffff" });
      },
    ]);
    expect(heard[0]).toContain("- [major] the deploy key has expired");
    expect(heard[1]).toContain("Recorded: ");
    expect(heard[4]).not.toContain(LOOPING);
    expect(heard[5]).toContain(LOOPING);
    // Codex fires no hook for a failed MCP call, so there the notice comes with the next call.
    expect(heard[name === "codex" ? 9 : 8].split(LOOPING)).toHaveLength(3);
    expect(recorded().filter((entry) => entry.startsWith("minor model looped"))).toHaveLength(2);
    const times = (text) => heard.slice(9).map((request) => request.split(`⟦OPERATOR⟧ ${text}`).length - 1);
    expect(times("Reply: It is unlocked now.")).toEqual([0, 1, 1, 1]);
    expect(times("Hint: Use the mirror.")).toEqual([0, 0, 1, 1]);
    expect(times("Resolved: it prints it now")).toEqual([0, 0, 0, 1]);

    const [, ...made] = entries();
    const { session_id } = made.find(({ source }) => source === "auto");
    expect(session_id).toBeTruthy();
    expect(made).toMatchObject(Array(7).fill({ agent: "shop", harness: name, session_id }));

    const [resumed] = await run("tidy the second shelf", [], { resume: true });
    for (const text of ["first shelf", "second shelf", "- [major] the deploy key has expired"])
      expect(resumed).toContain(text);
  });
});
