import { once } from "node:events";
import { get } from "node:http";
import { expect, test } from "vitest";
import { close } from "../../../adapters/http/listen.ts";
import { revokeTokens } from "../../../src/tokens/tokens.ts";
import { line, makeHome, replace } from "../../support/home.ts";
import { serveHere } from "./rig.ts";

test("the three events reach the operator, and an agent hears only of its own", async () => {
  const home = makeHome();
  const api = await serveHere(home, { heartbeatMs: 20 });
  const [all, own] = [await api.follow(), await (await api.asAgent("a")).follow()];
  await api.post("/entries", [
    { summary: "x\n\nevent: forged", agent: "b", detail: "password=abc123" },
    { summary: "x\n\nevent: forged", agent: "a" },
  ]);
  const { id } = (await api.get()).body.items[0];
  await api.post("/resolve", { id });
  await api.post("/resolve", { id, resolved: false });

  const seen = ({ events }) => events.map(({ type, agent, changed }) => `${type.slice(9)} ${agent ?? changed}`);
  await expect.poll(() => seen(all)).toEqual(["recorded b", "recorded a", "resolved 2", "reopened 2"]);
  await expect.poll(() => seen(own)).toEqual(["recorded a", "resolved 1", "reopened 1"]);
  expect(all.text).not.toContain("abc123");
  await expect.poll(() => all.text).toContain(": heartbeat");
  expect((await api.call("GET", "/metrics")).text).toMatch(/^friction_entries_total\{change="resolved"\} 2$/m);

  await close(api.app);
  await expect.poll(() => all.isEnded && own.isEnded).toBe(true);
});

test("an operator who asks also hears of a mute, its end and a trim", async () => {
  const home = makeHome();
  let now = Date.now();
  const [kept, trimmed] = [line("kept"), line("trimmed")];
  home.append(trimmed, kept);
  const api = await serveHere(home, { clock: () => now });
  const [trimmedId, keptId] = (await api.get()).body.items.map(({ id }) => id);
  const [plain, asking] = [await api.follow(), await api.follow("?updates=true")];
  const heard = (...ids) =>
    expect.poll(() => asking.events).toEqual(ids.map((id) => ({ type: "friction.updated", ids: [id] })));

  await api.post("/command", { text: "mute kept for:1h" });
  await api.core.catchUp();
  await heard(keptId);
  now += 2 * 3_600_000;
  await api.core.catchUp();
  await heard(keptId, keptId);
  replace(home.ledger, kept);
  await api.core.catchUp();
  await heard(keptId, keptId, trimmedId);

  await api.post("/entries", { summary: "new" });
  await expect.poll(() => plain.events.map(({ type }) => type)).toEqual(["friction.recorded"]);
  await expect.poll(() => asking.events.slice(3)).toEqual(plain.events);
  expect((await (await api.asAgent("a")).get("/events?updates=true")).status).toBe(403);
});

test("a revoked token's stream ends, without one more event", async () => {
  const api = await serveHere(makeHome());
  const stream = await (await api.asAgent("a")).follow();
  await revokeTokens(api.core.state, "a");
  await api.post("/entries", { summary: "x", agent: "a" });
  await expect.poll(() => stream.isEnded).toBe(true);
  expect(stream.events).toEqual([]);
});

test("a client that stops reading is dropped", async () => {
  const home = makeHome();
  const api = await serveHere(home);
  const connected = once(api.app.server, "connection");
  const request = get(`${api.url}/api/friction/events`, { headers: { authorization: `Bearer ${api.token}` } });
  const [[socket], [response]] = await Promise.all([connected, once(request, "response")]);
  response.on("error", () => {});
  for (let sent = 0; sent < 100 && !socket.destroyed; sent++) {
    home.append(...Array.from({ length: 90 }, () => line("big", { detail: "é".repeat(4000) })));
    await api.get("?is=resolved");
    await api.core.catchUp();
    expect(socket.writableLength).toBeLessThan(10 * 2 ** 20);
  }
  expect(socket.destroyed).toBe(true);
  request.destroy();
});

test("filters narrow the stream, and never widen an agent's", async () => {
  const api = await serveHere(makeHome());
  const [tagged, own] = [await api.follow("?tag=db"), await (await api.asAgent("a")).follow("?tag=db")];
  await api.post("/entries", [
    { summary: "untagged", agent: "a" },
    { summary: "theirs", agent: "b", tags: ["db"] },
    { summary: "ours", agent: "a", tags: ["db"] },
  ]);
  await expect.poll(() => tagged.events.map(({ summary }) => summary)).toEqual(["theirs", "ours"]);
  await expect.poll(() => own.events.map(({ summary }) => summary)).toEqual(["ours"]);
});
