import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { outcome } from "../../../adapters/http/resolve.ts";
import { startFakeWebhook } from "../../fakes/webhook.ts";
import { line, makeHome } from "../../support/home.ts";
import { serveHttp } from "../../support/http.ts";
import { serveHere } from "./rig.ts";

async function backlog() {
  const home = makeHome();
  home.append(line("read"), line("read"), line("read at 50k"), line("read", { kind: "model" }));
  const api = await serveHere(home);
  const ids = (await api.get()).body.items.map(({ id }) => id).reverse();
  return { home, api, ids };
}

test("a summary resolves and reopens exactly its signal, in protoAgent's shapes", async () => {
  const { home, api } = await backlog();
  const before = readFileSync(home.ledger, "utf8");
  const { body } = await api.call("POST", "/api/plugins/friction/resolve/", {
    summary: " read ",
    kind: "harness",
    reason: "fixed",
  });
  expect(outcome.parse(body)).toMatchObject({ changed: 2, resolved: true, summary: "read", kind: "harness" });
  expect(home.entries().map(({ resolved_reason }) => resolved_reason)).toEqual([
    "fixed",
    "fixed",
    undefined,
    undefined,
  ]);
  expect((await api.post("/resolve", { summary: "read", kind: "", reason: null })).body.changed).toBe(1);
  expect((await api.post("/resolve", { summary: "rea" })).body).toMatchObject({ changed: 0, resolved_at: "" });
  expect((await api.post("/resolve", { summary: "read", resolved: false })).body).toMatchObject({
    changed: 3,
    resolved: false,
  });
  expect(readFileSync(home.ledger, "utf8").replace(/ +$/gm, "")).toBe(before);
});

test("several ids are one action, and its stamp undoes that action alone", async () => {
  const { home, api, ids } = await backlog();
  expect((await api.post("/resolve", { id: ids[0] })).body).toMatchObject({
    changed: 2,
    summary: "read",
    kind: "harness",
  });
  home.append(line("read"));
  const before = readFileSync(home.ledger, "utf8");
  const { body } = await api.post("/resolve", { ids: [...ids, ids[0], "00000000"] });
  expect(body).toMatchObject({ changed: 3, missing: ["00000000"] });
  expect(home.entries().filter(({ resolved_at }) => resolved_at === body.resolved_at)).toHaveLength(3);
  expect((await api.post("/resolve", { resolved: false, resolved_at: body.resolved_at })).body.changed).toBe(3);
  expect(readFileSync(home.ledger, "utf8").replace(/ +$/gm, "")).toBe(before);
});

test("a bad body gets a 4xx that names the cause, and changes nothing", async () => {
  const { home, api, ids } = await backlog();
  const cases = [
    [{}, 400, "one of summary, id, ids and selection"],
    [{ summary: "  " }, 400, "one of summary"],
    [{ summary: "read", ids }, 400, "exactly one"],
    [{ summary: "read", kind: "tool" }, 400, "kind:"],
    [{ summary: "read", resolved: "false" }, 400, "resolved:"],
    [{ ids, resolved_at: "x" }, 400, '"resolved": false'],
    [{ ids: [ids[0], "a"] }, 400, "ids.1:"],
    [{ id: "00000000" }, 404, "00000000"],
    ["[]", 400, "body:"],
    ["", 400, "body:"],
    ['{"summary":', 400, "not valid JSON"],
    [Buffer.from('{"summary":"\x97"}', "latin1"), 400, "UTF-8"],
    [{ summary: "x".repeat(2 ** 20) }, 413, "1 MiB"],
  ];
  for (const [sent, status, cause] of cases) {
    expect(await api.post("/resolve", sent)).toMatchObject({ status, body: { error: expect.stringContaining(cause) } });
  }
  expect(readFileSync(home.ledger, "utf8")).not.toContain("resolved_at");
});

test("a ledger that can't be written is an error, with no claim of success", async () => {
  const { home, api } = await backlog();
  rmSync(dirname(home.ledger), { recursive: true });
  writeFileSync(dirname(home.ledger), "");
  expect(await api.post("/entries", { summary: "x" })).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining(home.ledger) },
  });
  expect(await api.post("/resolve", { summary: "read" })).toMatchObject({ status: 503, body: { changed: 0 } });
  const refused = await (await api.asAgent("a")).post("/entries", { summary: "x" });
  expect([refused.status, refused.text.includes(home.dir)]).toEqual([503, false]);
});

test("a command answers with blocks and data, and text with no verb resolves nothing", async () => {
  const { api, ids } = await backlog();
  const say = async (text) => (await api.post("/command", { text })).body;
  expect((await say("read at 50k")).outcome).toBe("usage");
  await api.post("/resolve", { id: ids[1] });
  expect((await say("list")).data.total).toBe(2);
  expect(await say("undo")).toMatchObject({ outcome: "done", data: { changed: 1 } });
  const preview = await say("resolve re");
  expect(preview.outcome).toBe("unconfirmed");
  const [goAhead] = preview.blocks.flatMap((block) => block.actions ?? []);
  expect(await say(goAhead.command)).toMatchObject({ outcome: "done", data: { changed: 4 } });
});

test("an alert names who reopened it, by id or by undoing a resolve", async () => {
  const [home, hook] = [makeHome(), await startFakeWebhook()];
  home.configure({ alerts: { routes: [{ match: { kind: "harness" }, to: { webhook: hook.url } }] } });
  const api = await serveHttp(home);
  const builder = await api.asAgent("builder");
  const alerted = (fields) => expect.poll(() => hook.requests.at(-1)?.data).toMatchObject(fields);
  await builder.post("/entries", { summary: "disk full", severity: "major" });
  await alerted({ state: "open" });
  const { id } = hook.requests[0].data;

  await api.post("/resolve", { id });
  await alerted({ state: "resolved", resolved_by: "http:operator" });
  await builder.post("/resolve", { id, resolved: false });
  await alerted({ state: "reopened", reopened_by: "agent:builder" });

  const { resolved_at } = (await builder.post("/resolve", { id })).body;
  await alerted({ state: "resolved", resolved_by: "agent:builder" });
  await api.post("/resolve", { resolved: false, resolved_at });
  await alerted({ state: "reopened", reopened_by: "http:operator" });
});
