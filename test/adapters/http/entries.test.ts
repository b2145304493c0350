import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { elementsOf } from "../../../adapters/http/body.ts";
import { line, makeHome, START } from "../../support/home.ts";
import { serveHere } from "./rig.ts";

const ts = "2026-03-01T10:00:00Z";

test.each(["operator", "agent"])("a request that the %s repeats after a lost answer adds nothing", async (who) => {
  const home = makeHome();
  const api = await serveHere(home, { clock: () => START });
  const sender = who === "agent" ? await api.asAgent("a") : api;
  const long = "x".repeat(700);
  const batch = [
    { summary: "by id", entry_id: "1" },
    { summary: "by time", ts },
    { summary: "by time", ts },
    { summary: "by nothing" },
    { summary: "by nothing" },
    { message: `a vent\n${long}` },
    { summary: "cut", ts, detail: `${long}1` },
    { summary: "cut", ts, detail: `${long}2` },
    { summary: "masked", ts, detail: "password=one1" },
    { summary: "masked", ts, detail: "password=two2" },
    { summary: long },
  ];
  const answers = await Promise.all([sender.post("/entries", batch), sender.post("/entries", batch)]);
  expect(answers.map(({ body }) => body.added).sort()).toEqual([0, batch.length]);
  for (const one of batch) expect((await sender.post("/entries", one)).body).toEqual({ added: 0 });

  const stored = home.entries();
  expect(stored).toHaveLength(batch.length);
  expect(stored.every((entry) => entry.ts ?? entry.timestamp)).toBe(true);
  expect([stored[5].message.length, stored[6].detail.length, stored[10].summary.length]).toEqual([707, 701, 200]);
  expect((await sender.get()).body.counts.harness).toBe(batch.length);
});

test.each(["operator", "agent"])("the %s's line with no time or id recurs once a minute has passed", async (who) => {
  let now = START;
  const api = await serveHere(makeHome(), { clock: () => now });
  const sender = who === "agent" ? await api.asAgent("a") : api;
  const addedAt = async (seconds) => {
    now = START + seconds * 1000;
    return (await sender.post("/entries", [{ summary: "x" }, { message: "y" }])).body.added;
  };
  expect([await addedAt(58), await addedAt(59), await addedAt(117), await addedAt(118)]).toEqual([2, 0, 0, 2]);
  await api.post("/resolve", { summary: "x" });
  expect(await addedAt(86_400)).toBe(2);
  expect((await api.get("?is=regressed")).body.items).toMatchObject([{ summary: "x", count: 1 }]);
});

test("a line is stored masked and on one line, with what we don't know left as it came", async () => {
  const home = makeHome();
  const api = await serveHere(home);
  const sent = `\ufeff[\r\n {\n  "ts": "${ts}",\n  "summary": "a\u2028b",\n  "detail": "https://TOKEN@host/x",\n  "n": [12345678901234567890, 1.50]\n }\n]\n`;
  expect((await api.post("/entries", sent)).body).toEqual({ added: 1 });
  expect(readFileSync(home.ledger, "utf8")).toBe(
    `{"ts": "${ts}","summary": "a\\u2028b","detail": "https://[redacted]@host/x","n": [12345678901234567890, 1.50]}\n`,
  );
});

test("one bad element is named, and nothing is added", async () => {
  const home = makeHome();
  const api = await serveHere(home);
  const good = { summary: "good" };
  for (const bad of [{ detail: "x" }, 7, null, [good], { ...good, more: "\u2028".repeat(300_000) }]) {
    const { status, body } = await api.post("/entries", [good, bad]);
    expect([status, body.error]).toEqual([400, expect.stringContaining("Entry 2")]);
  }
  expect((await api.post("/entries", "")).status).toBe(400);
  expect((await api.post("/entries", "[ ]")).body).toEqual({ added: 0 });
  expect(existsSync(home.ledger)).toBe(false);
});

test("an agent records as itself, and an equal identity neither reveals nor suppresses another's entry", async () => {
  const home = makeHome();
  const local = line("b's own", { agent: "b", entry_id: "local" });
  home.append(local);
  const api = await serveHere(home);
  const [a, b] = [await api.asAgent("a"), await api.asAgent("b")];
  const claims = { agent: "b", pushed_by: "ci", issue_url: "https://example.com/1" };
  const batch = [
    { summary: "by id", entry_id: "7", ...claims },
    { summary: "by time", ts, ...claims, resolved_at: ts, resolved_by: "http:operator" },
  ];
  expect((await a.post("/entries", [...batch, JSON.parse(local)])).body.added).toBe(3);
  expect((await b.post("/entries", [...batch, JSON.parse(local)])).body.added).toBe(2);
  const stored = home.entries();
  expect(stored.map(({ agent }) => agent).join("")).toBe("baaabb");
  expect([stored[1].sent_id, stored[2].resolved_by]).toEqual(["7", "agent:a"]);
  expect(readFileSync(home.ledger, "utf8")).not.toMatch(/pushed_by|issue_url/);
});

test("an agent that is switched off records nothing", async () => {
  const home = makeHome();
  home.configure({ agents: { a: { enabled: false } } });
  const agent = await (await serveHere(home)).asAgent("a");
  expect(await agent.post("/entries", { summary: "x" })).toMatchObject({
    status: 403,
    text: expect.stringContaining("enabled"),
  });
});

test("any array is split into its elements", () => {
  const values = fc.array(fc.jsonValue({ stringUnit: "binary" }));
  fc.assert(
    fc.property(values, fc.nat(2), (array, indent) => {
      const json = JSON.stringify(array, null, indent);
      expect(elementsOf(json).map((text) => JSON.parse(text))).toEqual(JSON.parse(json));
    }),
    { seed: 1 },
  );
});
