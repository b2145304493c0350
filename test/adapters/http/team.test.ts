import { expect, test } from "vitest";
import { selected } from "../../../adapters/http/selections.ts";
import { createToken, revokeTokens } from "../../../src/tokens/tokens.ts";
import { line, makeHome } from "../../support/home.ts";
import { client } from "../../support/http.ts";
import { serveHere } from "./rig.ts";

async function backlog(options = {}) {
  const home = makeHome();
  home.append(
    line("read fails", { agent: "a" }),
    line("read fails", { agent: "b" }),
    line("read is slow"),
    line("other"),
  );
  const api = await serveHere(home, options);
  const [fails, slow, other] = (await api.get()).body.items.map(({ id }) => id).reverse();
  const person = async (name) =>
    client(api.url, (await createToken(api.core.state, { kind: "operator", name }, 1)).token);
  const listed = async (query, as = api) => (await as.get(query)).body.items.map(({ id }) => id).sort();
  return { home, api, fails, slow, other, person, listed };
}

const stamped = (home) => home.entries().map(({ resolved_at }) => resolved_at !== undefined);
const undo = async (api) => (await api.post("/command", { text: "undo" })).body.data;

test("a selection resolves what the filter showed, on any server, and not what came later", async () => {
  const { home, api, fails, slow } = await backlog();
  const made = selected.parse((await api.post("/selections", { q: "read" })).body);
  expect(made).toMatchObject({ signals: 2, entries: 3, open: [fails, slow], resolved: [] });
  home.append(line("read fails"), line("read is new"));
  const restarted = await serveHere(home);
  const { body } = await restarted.post("/resolve", { selection: made.selection, except: [slow], reason: "fixed" });
  expect(body).toMatchObject({ changed: 2, ids: [fails] });
  expect(stamped(home)).toEqual([true, true, false, false, false, false]);
  expect(await undo(api)).toMatchObject({ undone: "resolve", changed: 2 });
});

test("a selection keeps its narrowing, and is its maker's alone", async () => {
  const { home, api, person } = await backlog();
  const { selection } = (await api.post("/selections", { agent: "b" })).body;
  expect((await (await person("ada")).post("/resolve", { selection })).status).toBe(410);
  expect((await (await api.asAgent("a")).post("/resolve", { selection })).status).toBe(410);
  expect((await api.post("/resolve", { selection: "../tokens" })).status).toBe(400);
  expect((await api.post("/resolve", { selection, agent: "a" })).body.changed).toBe(0);
  await api.post("/resolve", { selection });
  expect(stamped(home)).toEqual([false, true, false, false]);
});

test("a reopen takes back the latest resolve, and protoAgent's form takes back all", async () => {
  const { home, api, fails } = await backlog();
  await api.post("/resolve", { id: fails, reason: "first" });
  home.append(line("read fails"));
  const bySelection = async () => ({ selection: (await api.post("/selections", { is: "resolved" })).body.selection });
  for (const named of [() => ({ id: fails }), () => ({ ids: [fails] }), bySelection]) {
    await api.post("/resolve", { id: fails, reason: "second" });
    expect((await api.post("/resolve", { ...(await named()), resolved: false })).body.changed).toBe(1);
    expect(home.entries().flatMap(({ resolved_reason }) => resolved_reason ?? [])).toEqual(["first", "first"]);
  }
  await api.post("/resolve", { id: fails });
  expect((await api.post("/resolve", { summary: "read fails", resolved: false })).body.changed).toBe(3);
});

test("a mute or unmute of many is one action to undo, and a resolved signal stays under muted", async () => {
  const { api, fails, slow, listed } = await backlog();
  const { selection } = (await api.post("/selections", { q: "read" })).body;
  expect((await api.post("/mute", { selection, for: "2h" })).body.ids).toEqual([fails, slow]);
  await api.post("/resolve", { id: slow });
  await api.post("/mute", { ids: [fails, slow], muted: false });
  expect(await listed("?is=muted")).toEqual([]);
  expect((await undo(api)).undone).toBe("unmute");
  expect(await listed("?is=muted")).toEqual([fails, slow].sort());
  expect([(await undo(api)).undone, (await undo(api)).undone]).toEqual(["resolve", "mute"]);
  expect(await listed("?is=muted")).toEqual([]);
});

test("a search finds a signal by its id, however it was pasted", async () => {
  const { slow, listed } = await backlog();
  for (const q of [slow, slow.toUpperCase(), `\`${slow}\``, `id:${slow}`, slow.slice(0, 6)]) {
    expect(await listed(`?q=${encodeURIComponent(q)}`)).toEqual([slow]);
  }
});

test("each person's token signs their own name, undoes their own work and ends when revoked", async () => {
  const { home, api, fails, slow, person } = await backlog();
  const [ada, bo] = [await person("ada"), await person("bo")];
  expect((await ada.get("/me")).body).toEqual({ name: "ada", kind: "operator", signature: "http:ada" });
  expect((await api.get("/me")).body.name).toBe("operator");
  expect((await ada.get("/settings")).status).toBe(200);
  await ada.post("/resolve", { id: fails });
  await bo.post("/resolve", { id: slow });
  await undo(ada);
  expect(home.entries().flatMap(({ resolved_by }) => resolved_by ?? [])).toEqual(["http:bo"]);
  await expect(person("operator")).rejects.toThrow("shared token");
  await revokeTokens(api.core.state, "ada");
  expect(await ada.get("/me")).toMatchObject({
    status: 401,
    body: { error: expect.stringContaining("FRICTION_TOKEN") },
  });
});

test("assignees are listed, filtered and announced", async () => {
  const { api, fails, slow, other, person, listed } = await backlog();
  const ada = await person("ada");
  const stream = await ada.follow("?updates=true");
  await ada.post("/assign", { ids: [fails] });
  await ada.post("/assign", { ids: [slow], to: "Bo" });
  expect((await api.get(`?ids=${fails}`)).body.items[0].assignee).toBe("ada");
  expect(await listed("?assignee=me", ada)).toEqual([fails]);
  expect(await listed("?assignee=bo")).toEqual([slow]);
  expect(await listed("?is=unassigned")).toEqual([other]);
  await expect.poll(() => stream.events.flatMap(({ ids }) => ids)).toEqual([fails, slow]);
  expect((await api.post("/assign", { ids: [fails, other], to: "" })).body.ids).toEqual([fails]);
  expect((await (await api.asAgent("a")).post("/assign", { ids: [fails] })).status).toBe(403);
});

test("what is new goes by each person's own last look", async () => {
  let now = Date.now();
  const { home, api, person, listed } = await backlog({ clock: () => now });
  const ada = await person("ada");
  expect((await ada.post("/look")).body).toEqual({ new: 0, since: "" });
  now += 2 * 3_600_000;
  const ts = new Date(now - 1000).toISOString();
  home.append(line("brand new", { ts }), line("other", { ts }));
  await api.core.catchUp();
  expect((await ada.post("/look")).body.new).toBe(1);
  expect(await listed("?is=new,unassigned", ada)).toHaveLength(1);
  expect(await listed("?is=new")).toHaveLength(4);
});

test("a date is read in the zone that the request names, and must be on the calendar", async () => {
  const home = makeHome();
  home.append(line("late", { ts: "2026-02-28T20:00:00Z" }));
  const api = await serveHere(home);
  const inZone = (zone) =>
    fetch(`${api.url}/api/friction?since=2026-03-01`, {
      headers: { authorization: `Bearer ${api.token}`, "time-zone": zone },
    }).then((response) => response.json());
  expect(await inZone("Asia/Tokyo")).toMatchObject({ total: 1, time_zone: "Asia/Tokyo" });
  expect((await inZone("Mars/Olympus")).error).toContain("not a time zone");
  expect((await api.get("?since=2026-03-01")).body).toMatchObject({ total: 0, time_zone: "UTC" });
  expect(await api.get("?before=2026-02-30")).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining("calendar") },
  });
});
