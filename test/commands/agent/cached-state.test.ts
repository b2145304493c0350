import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { openChat } from "../../../bin/open-chat.ts";
import { cachedWorkingState } from "../../../commands/agent/cached-state.ts";
import { workingState } from "../../../commands/agent/working-state.ts";
import { idOfReport } from "../../../src/answers/match.ts";
import { agentFrom } from "../../../src/capture/agent.ts";
import { readConfig } from "../../../src/config/live.ts";
import { Core } from "../../../src/core.ts";
import { fileCache } from "../../../src/state/cache.ts";
import { HOUR } from "../../../src/text/time.ts";
import { memoryLog, OPERATOR } from "../../support/core.ts";
import { line, makeHome, put } from "../../support/home.ts";

const SUMMARIES = ["docker refuses", "the proxy drops uploads", "timed out after 30s", "timed out after 45s"];
const major = (summary, fields) => line(summary, { severity: "major", ...fields });

/** Two repositories of one name and a named agent, on a clock by which every file is old enough to be trusted. */
function rig({ ahead = HOUR } = {}) {
  const home = makeHome();
  const repos = ["a/app", "b/app"].map((path) => home.path(path));
  for (const repo of repos) mkdirSync(`${repo}/.git`, { recursive: true });
  mkdirSync(`${repos[0]}/sub`);
  const agents = [
    ...repos.map((repo) => agentFrom(home.env, repo)),
    agentFrom({ ...home.env, FRICTION_AGENT: "kit" }, home.dir),
  ];
  const configure = (friction = {}) =>
    home.configure({ friction, ledgers: [{ path: home.path("agents/*/friction.jsonl") }, { path: repos[0] }] });
  configure();
  const time = { ahead };
  const clock = () => Date.now() + time.ahead;
  const log = memoryLog();
  const cache = fileCache(home.path("cache"), "build", 10);
  async function withCore(work) {
    const core = await Core.open({ paths: home.paths, log, clock });
    try {
      return await work(core);
    } finally {
      await core.close();
    }
  }
  return {
    home,
    repos,
    agents,
    time,
    log,
    configure,
    withCore,
    say: (text) => withCore((core) => openChat(core, home.env).answer(text, OPERATOR, { confirmed: true })),
    cached: async (agent) =>
      cachedWorkingState(agent, { paths: home.paths, settings: await readConfig(home.paths), log, clock, cache }),
  };
}

const idOf = (at) => idOfReport({ summary: SUMMARIES[at] });

const CHANGES = {
  record: ({ home, agents }, at) => {
    const { name, repo } = agents[at % 3];
    home.append(major(SUMMARIES[at], { agent: name, repo }));
  },
  "record in a ledger of its own": ({ home }, at) => put(home.path("agents/kit/friction.jsonl"), major(SUMMARIES[at])),
  "delete that ledger": ({ home }) => rmSync(home.path("agents"), { recursive: true, force: true }),
  "edit, keeping the size": ({ home }) =>
    put(
      home.ledger,
      readFileSync(home.ledger, "utf8").replace(/major|minor/, (word) => (word === "major" ? "minor" : "major")),
    ),
  "write in a followed log": ({ repos }, at) =>
    appendFileSync(
      `${repos[0]}/.papercuts.jsonl`,
      `${JSON.stringify({ kind: "cut", id: `pc_${at}`, ts: "2026-03-01T10:00:00Z", text: SUMMARIES[at], severity: "major" })}\n`,
    ),
  "make a folder a repository": ({ repos }) => mkdirSync(`${repos[0]}/sub/.git`, { recursive: true }),
  configure: ({ configure }, at) => configure({ working_state_limit: at + 1 }),
  resolve: ({ say }, at) => say(`resolve ${idOf(at)}`),
  mute: ({ say }, at) => say(`mute ${idOf(at)} for:2h`),
  "let a mute end": ({ time }) => {
    time.ahead += 3 * HOUR;
  },
  hint: ({ say }, at) => say(`hint ${idOf(at)} Try the other way`),
  merge: ({ say }, at) => say(`merge ${idOf(at)} ${idOf((at + 1) % 4)}`),
  undo: ({ say }) => say("undo"),
};

async function agreesAfter(steps) {
  const world = rig();
  const { home, repos, agents, cached, withCore } = world;
  home.append(
    ...SUMMARIES.map((summary, at) => major(summary, { agent: agents[at % 3].name, repo: agents[at % 3].repo })),
    major("recorded in a folder", { workspace: `${repos[0]}/sub` }),
  );
  const seen = [];
  for (const [change, at] of [[], ...steps]) {
    await CHANGES[change]?.(world, at);
    const changedAt = Date.now();
    // Before any other process has read the change, and then again from the cache.
    const first = [];
    for (const agent of agents) first.push(await cached(agent));
    const fresh = await withCore((core) => agents.map((agent) => workingState({ core, agent })));
    expect(first).toEqual(fresh);
    for (const [place, agent] of agents.entries()) expect(await cached(agent)).toEqual(fresh[place]);
    seen.push(JSON.stringify(fresh));
    // The clock here is ahead, so it is this wait that gives the next change a file time of its own.
    await vi.waitUntil(() => Date.now() > changedAt + 10, { interval: 2 });
  }
  return seen;
}

test("every kind of change reaches the next answer", async () => {
  const seen = await agreesAfter([
    ["record", 3],
    ["record in a ledger of its own", 0],
    ["delete that ledger"],
    ["write in a followed log", 1],
    ["make a folder a repository"],
    ["mute", 1],
    ["let a mute end"],
    ["hint", 1],
    ["merge", 0],
    ["undo"],
    ["edit, keeping the size"],
    ["configure", 0],
    ["resolve", 1],
  ]);
  expect(seen.filter((state, at) => state === seen[at - 1])).toEqual([]);
});

test("after any changes, a cached working state is the one that a fresh reading gives", async () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.nat(3));
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 8 }), async (steps) => {
    await agreesAfter(steps);
  });
  await fc.assert(property, { seed: 19, numRuns: 8 });
});

test("a second prompt reads no ledger, and the cache holds only the agent's own masked text", async () => {
  const { home, agents, cached } = rig();
  home.append(major("login failed with password=correcthorse", { agent: "kit" }), major("another's", { agent: "ann" }));
  const { block } = await cached(agents[2]);
  expect(block).toContain("login failed");
  const file = home.path("cache", readdirSync(home.path("cache"))[0]);
  expect(readFileSync(file, "utf8")).not.toMatch(/correcthorse|another's/);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const open = vi.spyOn(Core, "open");
  expect((await cached(agents[2])).block).toBe(block);
  expect(open).not.toHaveBeenCalled();
  open.mockRestore();
});

test("a ledger that was only just written, or one that can't be read, is read again", async () => {
  const { home, agents, cached, time, log } = rig({ ahead: -HOUR });
  home.append(major("docker refuses", { agent: "ann" }));
  await cached(agents[2]);
  const open = vi.spyOn(Core, "open");
  await cached(agents[2]);
  expect(open.mock.calls[0][0].indexed.files.map(({ location }) => location)).toContain(home.ledger);
  open.mockRestore();
  time.ahead = HOUR;
  mkdirSync(home.path("agents/ann/friction.jsonl"), { recursive: true });
  await cached(agents[2]);
  await cached(agents[2]);
  expect(log.lines.filter((text) => text.includes("can't be read"))).toHaveLength(2);
});

test("after a new entry, only that line and those that may be listed are parsed, and no line's text is cached", async () => {
  const { home, agents, cached } = rig();
  const minors = (agent) => Array.from({ length: 200 }, (_, at) => line(`${agent} met wall ${at}`, { agent }));
  put(home.path("agents/ann/friction.jsonl"), minors("ann").join(""));
  home.append(major("password=correcthorse fails", { agent: "kit" }), ...minors("kit"), ...minors("bo"));
  home.append(line("kit met wall 7", { agent: "kit" }));
  await cached(agents[2]);
  home.append(line("kit met wall 7", { agent: "kit" }));
  const parse = vi.spyOn(JSON, "parse");
  const { block } = await cached(agents[2]);
  const parsed = parse.mock.calls.filter(([text]) => text.includes('"summary"'));
  parse.mockRestore();
  expect(block).toContain("[minor x3] kit met wall 7");
  expect(parsed).toHaveLength(5);
  const cache = readdirSync(home.path("cache")).map((name) => readFileSync(home.path("cache", name), "latin1"));
  expect(cache.join()).not.toMatch(/correcthorse|bo met/);
});

test("through appends, trims, resolves and decisions, a large ledger's index gives what a fresh reading does", async () => {
  const summaryOf = (at) => (at % 3 ? `wall ${at}` : `gate ${at % 4} timed out after ${at}s`);
  const entry = fc.record({ at: fc.nat(40), agent: fc.constantFrom("kit", "ann"), isMajor: fc.nat(30) });
  const lineOf = ({ at, agent, isMajor }) => (isMajor === 7 ? major : line)(summaryOf(at), { agent });
  const step = fc.oneof(
    { arbitrary: fc.tuple(fc.constant("append"), fc.array(entry, { minLength: 1, maxLength: 5 })), weight: 4 },
    {
      arbitrary: fc.tuple(fc.constantFrom("trim", "copy", "resolve", "mute", "merge", "split"), fc.nat(40)),
      weight: 5,
    },
  );
  const first = fc.array(entry, { minLength: 400, maxLength: 400 });
  const property = fc.asyncProperty(first, fc.array(step, { minLength: 10 }), async (entries, steps) => {
    const { home, agents, cached, withCore, say, configure } = rig();
    configure({ working_state_limit: 6 });
    for (const [change, given] of [["append", entries], ...steps]) {
      const id = (offset) => idOfReport({ summary: summaryOf((given + offset) % 41) });
      if (change === "append") home.append(...given.map(lineOf));
      else if (change === "trim")
        put(
          home.ledger,
          readFileSync(home.ledger, "utf8")
            .split("\n")
            .slice(given + 1)
            .join("\n"),
        );
      else if (change === "copy") await withCore((core) => core.majorCopies.keep()());
      else await say(`${change} ${id(0)} ${change === "merge" ? id(3) : ""}`);
      const state = await cached(agents[2]);
      expect(state).toEqual(await withCore((core) => workingState({ core, agent: agents[2] })));
    }
  });
  await fc.assert(property, { seed: 19, numRuns: 6, endOnFailure: true });
});

const filler = (agent) => Array.from({ length: 100 }, (_, at) => line(`${agent} met wall ${at}`, { agent }));

test("a reopen in the middle of a large ledger reaches a prompt that follows a later entry", async () => {
  const { home, agents, cached, say } = rig();
  home.append(...filler("ann"), major(SUMMARIES[0], { agent: "kit" }), ...filler("bo"));
  await say(`resolve ${idOf(0)}`);
  expect((await cached(agents[2])).block).toBe("");
  await say(`reopen ${idOf(0)}`);
  home.append(line("one more", { agent: "ann" }));
  expect((await cached(agents[2])).block).toContain(SUMMARIES[0]);
});

test.each([
  ["an entry_id", { entry_id: "1" }, []],
  ["a time and text", { ts: "2026-03-01T10:00:00Z" }, []],
  ["an undated text", { ts: undefined }, ["cy", "di"]],
])(
  "a line that shares %s with another agent's earlier one counts as in a fresh reading",
  async (_, fields, between) => {
    const { home, agents, cached, withCore } = rig();
    home.append(line(SUMMARIES[0], { agent: "ann", ...fields }), ...filler("ann"), ...filler("bo"));
    await cached(agents[2]);
    home.append(...between.flatMap(filler), major(SUMMARIES[0], { agent: "kit", ...fields }));
    await withCore((core) => core.majorCopies.keep()());
    const fresh = await withCore((core) => workingState({ core, agent: agents[2] }));
    expect(await cached(agents[2])).toEqual(fresh);
    home.append(line("one more", { agent: "ann" }));
    expect(await cached(agents[2])).toEqual(fresh);
  },
);
