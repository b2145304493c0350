import { describe, expect, it } from "vitest";
import { signalId } from "../../src/backlog/signal.ts";
import { OPERATOR, openProduct } from "../support/core.ts";
import { line, makeHome, put, START } from "../support/home.ts";

async function productWith(...lines) {
  const home = makeHome();
  home.append(...lines);
  return { home, ...(await openProduct(home)) };
}
const titles = ({ rows }) => rows.map(({ title }) => title);
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

describe("/friction", () => {
  it("counts all ledgers together and lists the ten worst", async () => {
    const home = makeHome();
    home.append(
      ...many(12, (n) => line(`rare ${n}`)),
      ...many(3, () => line("often", { agent: "a" })),
      line("bad", { severity: "major" }),
    );
    put(
      home.paths.vents,
      `${JSON.stringify({ timestamp: "2026-01-01", message: "often\nmore", workspace: "/w/b" })}\n`,
    );
    const answer = await (await openProduct(home)).say("");
    expect(answer.text).toMatch(
      /^14 open signals · 17 occurrences · 1 major\n[\s\S]*4 more: \/friction list\nKeeps coming back/,
    );
    expect(titles(answer).slice(0, 10)).toEqual(["bad", "often", ...many(8, (n) => `rare ${11 - n}`)]);
    expect(answer.rows[1]).toMatchObject({ count: 4, notes: ["a, b", expect.stringMatching(/ago$/)] });
  });

  it("takes the later of two lines with one time for the newer", async () => {
    const { say } = await productWith(line("A", { ts: START }), line("B", { ts: START }));
    expect(titles(await say(""))).toEqual(["B", "A"]);
  });

  it("marks a signal that came back, but not one with an entry from before its resolve", async () => {
    const resolved = { ts: "2026-03-01T09:00:00Z", resolved_at: "2026-03-01T10:00:01Z", severity: "major" };
    const { say } = await productWith(
      ...["back", "late"].map((summary) => line(summary, resolved)),
      line("back", { ts: "2026-03-01T10:00:02Z" }),
      line("late", { ts: "2026-03-01T10:00:00Z" }),
    );
    expect(
      (await say("")).rows.map(({ title, count, severity, notes }) => [
        title,
        count,
        severity,
        notes.includes("regressed"),
      ]),
    ).toEqual([
      ["back", 1, "minor", true],
      ["late", 1, "minor", false],
    ]);
  });

  it("says how many lines were skipped, and status says where and why", async () => {
    const { say, home } = await productWith(line("a"), "oops\n");
    for (const typed of ["", "list", "queue", "no such text"])
      expect((await say(typed)).text).toContain("1 ledger line skipped");
    expect((await say("status")).text).toMatch(new RegExp(`${home.ledger}.*line 2: it is not valid JSON`));
  });

  it("groups, shows and searches only masked text", async () => {
    const { say } = await productWith(
      ...["one1", "two2"].map((secret) => line(`login token=${secret}`, { detail: `dbpassword=${secret}` })),
    );
    const { rows } = await say("");
    expect(rows).toMatchObject([{ title: "login token=[redacted]", count: 2 }]);
    expect(JSON.stringify(await say(`show ${rows[0].id}`))).not.toContain("two2");
    expect((await say("list two2")).rows).toEqual([]);
  });

  it("lengthens ids that would clash, and asks for more digits", async () => {
    const seen = new Map();
    let pair;
    for (let n = 0; !pair; n++) {
      const id = signalId("harness", `s${n}`).slice(0, 8);
      pair = seen.has(id) ? [seen.get(id), `s${n}`] : undefined;
      seen.set(id, `s${n}`);
    }
    const { say } = await productWith(...pair.map((summary) => line(summary)));
    const ids = (await say("")).rows.map(({ id }) => id);
    expect(new Set(ids).size).toBe(2);
    expect((await say(`resolve ${ids[0].slice(0, 8)}`)).text).toContain("Give more digits");
    expect((await say(`resolve ${ids[0]}`)).data.changed).toBe(1);
  });
});

describe("list", () => {
  const ledger = () => [
    line("old one", { ts: "2020-01-01T00:00:00Z", agent: "code reviewer", severity: "major" }),
    ...many(2, () => line("twice", { kind: "model", agent: "ci", resolution_owner: "self" })),
    line("captured", { source: "auto", tool: "fetch_url", detail: "Gateway Timeout", agent: "ci" }),
    line("done", { resolved_at: "2026-04-01T00:00:00Z" }),
  ];

  it.each([
    ["", ["old one", "twice", "captured"]],
    ["sort:recent", ["captured", "twice", "old one"]],
    ["sort:frequent", ["twice", "old one", "captured"]],
    ["Kind:Model", ["twice"]],
    ["severity:major", ["old one"]],
    ["source:auto", ["captured"]],
    ["owner:self", ["twice"]],
    ['agent:"Code Reviewer"', ["old one"]],
    ["since:2026-01-01 agent:ci", ["twice", "captured"]],
    ["since:1h", []],
    ["is:resolved", ["done"]],
    ["timeout FETCH", ["captured"]],
    ['"timeout gateway"', []],
  ])("%s", async (words, expected) => {
    expect(titles(await (await productWith(...ledger())).say(`list ${words}`))).toEqual(expected);
  });

  it.each([
    ["kind:tool", "Use kind:harness, kind:model"],
    ["since:soon", "is not a duration"],
    ["page:0", "not a page number"],
  ])("refuses %s", async (words, message) => {
    expect(await (await productWith()).say(`list ${words}`)).toMatchObject({
      outcome: "usage",
      text: expect.stringContaining(message),
    });
  });

  it("pages through every signal once, also when the command is too long for a button", async () => {
    const long = "x".repeat(120);
    const { say } = await productWith(...many(25, (n) => line(`${long} ${n}`)));
    const seen = [];
    for (let next = `list ${long}`; next; ) {
      const page = await say(next);
      seen.push(...titles(page));
      next = page.buttons.Next;
      expect(next?.length ?? 0).toBeLessThanOrEqual(90);
    }
    expect([seen.length, new Set(seen).size]).toEqual([25, 25]);
  });

  it("offers a search's rows and no advice, even if a summary starts like the command", async () => {
    const { say } = await productWith(line("a timeout"), line("list files hangs"));
    for (const words of ["timeout", "nothing", "files hangs"])
      expect((await say(`list ${words}`)).text).not.toContain("resolve");
    expect(titles(await say("list files hangs"))).toEqual(["list files hangs"]);
  });

  it("gives scripts the shape of the HTTP list", async () => {
    const { say } = await productWith(...ledger());
    const { data } = await say("list", OPERATOR, { json: true, limit: 1 });
    expect(data).toMatchObject({
      total: 3,
      returned: 1,
      grouped: true,
      issue_repo: "",
      counts: { harness: 2, model: 2 },
    });
    expect(data.items).toMatchObject([
      {
        summary: "captured",
        source: "auto",
        tool: "fetch_url",
        suggest: "",
        resolved_at: "",
        agents: [{ name: "ci", count: 1 }],
      },
    ]);
  });
});

it("shows a signal's detail, agents and resolution", async () => {
  const { say } = await productWith(
    line("a", { agent: "x", detail: "first" }),
    line("a", { agent: "y", detail: "latest" }),
  );
  const [{ id }] = (await say("")).rows;
  await say(`resolve ${id} reason:fixed in v2`);
  const { text } = await say(`show ${id}`);
  for (const part of ["latest", "Agents      x, y", "by terminal:tester", "fixed in v2", "[Reopen]"])
    expect(text).toContain(part);
});

it("queues what needs a human, oldest first, as major", async () => {
  const { say } = await productWith(
    ...["older", "newer"].map((summary) => line(summary, { resolution_owner: "operator" })),
    line("other"),
  );
  expect((await say("queue")).rows).toMatchObject([{ title: "older", severity: "major" }, { title: "newer" }]);
});

it("completes verbs and signals, with what was typed first", async () => {
  const { chat, say } = await productWith(line("read_file truncates"), line("other"));
  const { id } = (await say("list read")).rows[0];
  const values = async (typed) => (await chat.suggest(typed, OPERATOR)).map(({ value }) => value);
  expect((await values(""))[0]).toBe("list");
  expect(await values("re")).toEqual(["re", "resolve", "reopen", "reply", `resolve ${id}`]);
  expect(await values("show TRUNC")).toEqual(["show TRUNC", `show ${id}`]);
});

it("refuses a command past 4,000 characters", async () => {
  expect((await (await productWith()).say("x".repeat(4001))).text).toContain("limit of 4,000 characters");
});
