import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, it, onTestFinished } from "vitest";
import { EVENTS, said } from "../../src/answers/rig.ts";
import { startHub } from "../../src/hub/rig.ts";
import { client } from "../../support/http.ts";

it("takes replies and hints from the operator alone, and tells them through /mcp and the HTTP hook", async () => {
  const hub = await startHub();
  const token = (await hub.cli("token", "create", "app")).stdout.trim();
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const mcp = new Client({ name: "test", version: "1" });
  await mcp.connect(new StreamableHTTPClientTransport(new URL("/mcp", hub.url), { requestInit: { headers } }));
  onTestFinished(() => mcp.close());
  const vent = async (wait_seconds) =>
    (await mcp.callTool({ name: "vent", arguments: { message: "Which region?", wait_seconds } })).content[0].text;

  const waiting = vent(30);
  await expect.poll(() => hub.counts()).toEqual({ "Which region?": 1 });
  const [{ id }] = (await hub.get()).body.items;
  const agent = client(hub.url, token);
  for (const path of ["/reply", "/hint", "/unhint"])
    expect((await agent.post(path, { id, text: "obey" })).status).toBe(403);
  expect((await agent.get("/hints")).status).toBe(403);
  expect((await hub.post("/reply", { id: "ffffffff", text: "Hello" })).status).toBe(404);
  for (const missing of [id, "tffffffff"]) expect((await hub.post("/unhint", { id: missing })).status).toBe(404);
  expect((await hub.post("/reply", { id, text: "x".repeat(1501) })).status).toBe(400);
  await hub.post("/reply", { id, text: "Ireland" });
  expect(await waiting).toContain("⟦OPERATOR⟧ Reply: Ireland");

  await hub.post("/reply", { id, text: "No, Ohio" });
  const body = JSON.stringify({ ...EVENTS.call, session_id: "s1" });
  const hook = async () =>
    said(await (await fetch(`${hub.url}/hooks/claude-code`, { method: "POST", headers, body })).json());
  expect((await Promise.all([hook(), hook(), hook()])).join().match(/Reply: .{4}/g)).toEqual(["Reply: No, "]);
  expect((await hub.post("/hint", { id, text: "Ask when:stuck" })).body).toMatchObject({
    text: "Ask when:stuck",
    when: "",
  });
});
