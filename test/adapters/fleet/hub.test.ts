import { expect, test } from "vitest";
import { rollup } from "../../../adapters/http/fleet.ts";
import { line, makeHome } from "../../support/home.ts";
import { serveHttp } from "../../support/http.ts";
import { member, protoAgent } from "./members.ts";

const TOKEN = "the-token-of-every-real-member";

async function frictiond(name, ...lines) {
  const home = makeHome({ FRICTION_TOKEN: TOKEN });
  home.append(...lines);
  return { name, url: (await serveHttp(home)).url, token_env: "MEMBER_TOKEN" };
}

test("a hub merges three frictionds and a protoAgent, and names a member that hangs and one that answers garbage", async () => {
  const many = Array.from({ length: 1100 }, (_, index) => line(`rare ${index}`));
  const real = await Promise.all([
    frictiond("one", line("no lint"), line("no lint"), line("fixed", { resolved_at: "2026-03-02T00:00:00Z" })),
    frictiond("two", line("no lint", { agent: "coder", severity: "major" }), line("no lint", { kind: "model" })),
    frictiond("three", line("no lint", { agent: "coder" }), ...many),
  ]);
  const others = await Promise.all([
    protoAgent("old", [
      {
        summary: "no lint",
        count: 4,
        first_seen: "2025-01-01T00:00:00",
        last_seen: "2027-01-01T01:00:00+01:00",
        detail: "token=abc123",
      },
    ]),
    member("hangs", () => {}),
    member("garbage", (_request, response) => response.end("<html>")),
  ]);
  const home = makeHome({ MEMBER_TOKEN: TOKEN });
  home.configure({ fleet: { members: [...real, ...others.map(({ config }) => config)] } });
  home.append(line("no lint", { agent: "here" }));
  const hub = await serveHttp(home);

  const { body } = await hub.get("/fleet");
  expect(rollup.parse(body)).toMatchObject({
    members: ["one", "two", "three", "old"],
    unreachable: ["hangs", "garbage"],
    warnings: [expect.stringContaining("within 4s"), expect.stringContaining("not a friction list")],
    is_hub: true,
    cached: false,
  });
  expect(body.items).toHaveLength(1102);
  expect(body.items[0]).toMatchObject({
    summary: "no lint",
    severity: "major",
    count: 9,
    detail: "token=[redacted]",
    first_seen: "2025-01-01T00:00:00.000000+00:00",
    last_seen: "2027-01-01T00:00:00.000000+00:00",
  });
  const counts = body.items[0].agents.map(({ name, count }) => `${name} ${count}`);
  expect(counts).toEqual(["old 4", "one 2", "here 1", "three/coder 1", "two/coder 1"]);

  const narrowed = (await hub.get("/fleet?agent=OLD&q=lint&limit=5")).body;
  expect(narrowed).toMatchObject({ cached: true, total: 1, items: [{ count: 4 }] });
  expect((await hub.get("/fleet?kind=model")).body.total).toBe(1);
  expect((await hub.get()).body).toMatchObject({ is_hub: true, total: 1 });

  const { blocks } = (await hub.post("/command", { text: "fleet" })).body;
  expect(JSON.stringify(blocks)).toContain("4 of 6 members reached · unreachable: hangs, garbage");
  expect(blocks.find(({ rows }) => rows).rows[0]).toEqual({
    severity: "major",
    count: 9,
    title: "no lint",
    notes: ["5 agents", expect.any(String)],
  });
  expect(others[0].asked).toEqual(["/api/friction?grouped=true&limit=500"]);
});

test("repo, tag and harness narrow the members' signals and ours, and a member without them is left out", async () => {
  const place = { repo: "/src/shop", tags: ["db"], harness: "codex" };
  const one = await frictiond("one", line("no seed", place), line("no seed"), line("no lint"));
  const old = await protoAgent("old", [{ summary: "no seed", count: 4 }]);
  const home = makeHome({ MEMBER_TOKEN: TOKEN });
  home.configure({ fleet: { members: [one, old.config] } });
  home.append(line("no seed", place), line("no cache"));
  const hub = await serveHttp(home);

  for (const [name, value] of Object.entries({ repo: "shop", tag: "db", harness: "codex" })) {
    expect((await hub.get(`/fleet?${name}=${value}`)).body).toMatchObject({
      items: [{ summary: "no seed", count: 2 }],
      warnings: [`old: it has no ${name}: filter, so it is left out.`],
    });
  }
  expect((await hub.get("/fleet")).body).toMatchObject({ occurrences: 9, warnings: [] });
  const { blocks } = (await hub.post("/command", { text: "fleet tag:db" })).body;
  expect(JSON.stringify(blocks)).toContain("1 open signal · 2 occurrences");
});
