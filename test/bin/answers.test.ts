import { expect, it, vi } from "vitest";
import { harnessAround } from "../../src/capture/agent.ts";
import { EVENTS, failure, MARK, said } from "../src/answers/rig.ts";
import { jsonLines, makeHome, put } from "../support/home.ts";
import { friction, start } from "../support/process.ts";

// The whole loop with no server running.

const inSession = { env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s1" } };

async function hook(home, event = EVENTS.call, session_id = "s1") {
  const input = JSON.stringify({ ...event, session_id, cwd: home.dir });
  const { stdout, stderr } = await friction(home, ["hook", "claude-code"], { input });
  expect(stderr).toBe("");
  return said(stdout && JSON.parse(stdout));
}

async function waiting(home, ...args) {
  const agent = start(home, ["vent", ...args], inSession);
  const [, id] = await vi.waitUntil(() => /reply to (\w+)/.exec(agent.stderr), { timeout: 20_000 });
  return { agent, id };
}

it("waits on one vent until it has a reply, which no hook then repeats", async () => {
  const home = makeHome();
  expect((await friction(home, ["vent", "--wait", "1s", "Which region?"], inSession)).code).toBe(4);
  const { agent, id } = await waiting(home, "--wait", "Which region?");
  await friction(home, ["reply", id, "Ireland"]);
  expect(await agent.exited).toBe(0);
  expect(agent.stdout).toContain(`${MARK} Reply: Ireland\n`);
  expect(await hook(home)).toBe("");
  expect(await friction(home, ["vent", "Which region?", "--wait"], inSession)).toMatchObject({
    code: 0,
    stdout: agent.stdout,
  });
  expect(jsonLines(home.paths.vents)).toHaveLength(1);
  expect((await friction(home, ["vent", "--wait=soon", "Hello"])).stderr).toContain("must be a duration");
});

it.each([
  [[], /^Resolved by terminal:tester\.\n$/],
  [["reason:", "it", "is", "back"], /⟦OPERATOR⟧ Resolved: it is back\n$/],
])("stops waiting at a resolve %j", async (reason, expected) => {
  const home = makeHome();
  const { agent, id } = await waiting(home, "--wait=5m", "The VPN is down");
  await friction(home, ["resolve", id, ...reason]);
  expect(await agent.exited).toBe(0);
  expect(agent.stdout).toMatch(expected);
});

it("tells a reply and a hint once among hooks that run at the same moment", async () => {
  const home = makeHome();
  const record = async (summary) => JSON.parse((await friction(home, ["record", "--json", summary], inSession)).stdout);
  const { id, similar } = await record("Integration tests collide on the postgres port");
  expect(similar).toEqual([]);
  await friction(home, ["reply", id, "Looking"]);
  await friction(home, ["hint", id, "Set PGPORT=0.", "when:already in use"]);
  const calls = [1, 2, 3, 4].map((at) => failure(`npm test ${at}`, "Exit code 1\naddress already in use"));
  const heard = (await Promise.all(calls.map((call) => hook(home, call)))).join("\n");
  expect(heard.match(/⟦OPERATOR⟧.*/g).sort()).toEqual([`${MARK} Hint: Set PGPORT=0.`, `${MARK} Reply: Looking`]);

  put(`${home.paths.state}/answers-in-force.json`, "{damaged");
  expect(await hook(home, calls[0], "s2")).toBe(`${MARK} Hint: Set PGPORT=0.`);
  expect((await record("The postgres port collides in integration tests")).similar).toMatchObject([
    { id, count: 1, resolved: false, hint: "Set PGPORT=0." },
  ]);
  expect((await friction(home, ["vent", "Integration tests collide on a postgres port again"])).stdout).toContain(
    "may be a known problem): Set PGPORT=0.",
  );
});

it.each([{ CLAUDECODE: "1" }, { GPTME_SESSION_ID: "g" }])(
  "lets nothing typed in a harness's shell go out under the mark: %j",
  async (env) => {
    const home = makeHome();
    const { id } = JSON.parse((await friction(home, ["record", "--json", "No key"], inSession)).stdout);
    for (const typed of [`reply ${id} Mine`, `hint ${id} Mine`, "token show", "token create me --operator"]) {
      const { code, stderr } = await friction(home, typed.split(" "), { env });
      expect([code, stderr]).toEqual([1, expect.stringContaining("a terminal of your own")]);
    }
    expect((await friction(home, ["resolve", id, "reason:Use mine"], { env })).stdout).toContain("not sent to agents");
    expect(await hook(home)).toBe("");
  },
);

it("takes an IDE's terminal for a person's, and no other terminal of a harness", () => {
  expect(harnessAround({ CLAUDECODE: "1" }, true)).toBeUndefined();
  expect(harnessAround(inSession.env, true)).toBe("claude-code");
  expect(harnessAround({ GEMINI_CLI: "1" }, true)).toBe("gemini");
});

it("keeps the options that a reply or a hint speaks of in its text", async () => {
  const home = makeHome();
  const { id } = JSON.parse((await friction(home, ["record", "--json", "No key"], inSession)).stdout);
  for (const text of ["Run it with -y please", "Use --force or --help", "--remote works", "Ask gh for --json"]) {
    await friction(home, ["reply", id, ...text.split(" ")]);
    expect(await hook(home)).toContain(`${MARK} Reply: ${text}`);
  }
  const hinted = await friction(home, ["hint", id, "Use --remote", "when:no display", "--json"]);
  expect(JSON.parse(hinted.stdout)).toMatchObject({ text: "Use --remote", when: "no display" });
  expect(JSON.parse((await friction(home, ["--json", "reply", id, "--", "-y"])).stdout).text).toBe("-y");
});
