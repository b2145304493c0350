import { expect, it } from "vitest";
import { fitted } from "../../../src/hub/push/outgoing-line.ts";
import { storedFormFor } from "../../../src/hub/pushed-line.ts";
import { LINE_LIMIT } from "../../../src/ledger/entry.ts";
import { line } from "../../support/home.ts";
import { machine, startHub } from "./rig.ts";

/** The longest line that a ledger takes of those that `make` gives, where each step adds the same number of bytes. */
function longest(make) {
  const [none, one] = [0, 1].map((steps) => Buffer.byteLength(make(steps)));
  return make(Math.floor((LINE_LIMIT - none) / (one - none)));
}

it("says which field of which entry it cut, and leaves the line here whole", async () => {
  const hub = await startHub();
  const agent = machine(hub.url, await hub.pushToken("ci"));
  const text = longest((steps) => line("a long trace", { trace: "語".repeat(steps), tool: "bash" }));
  agent.append(text);
  expect(await agent.cli("push")).toMatchObject({
    code: 0,
    stderr: `warning: "a long trace" would pass 1 MiB on the hub. Cut to fit: "trace". The line is whole in ${agent.ledger}.\n`,
  });
  const [stored] = (await hub.exported()).map((json) => JSON.parse(json));
  expect(stored).toMatchObject({ ...JSON.parse(text), trace: expect.stringMatching(/^語{340000,}…$/) });
  expect(agent.text()).toBe(text);
});

it("keeps the time and summary of a line whose many other fields are shorter", () => {
  const needed = { ts: "2026-03-01T10:00:00.000Z", summary: "longer than any other field" };
  const fields = (count) => Array.from({ length: count }, (_, n) => [`f${100_000 + n}`, 1]);
  const text = longest((steps) => JSON.stringify({ ...needed, ...Object.fromEntries(fields(steps)) }));
  const storedForm = storedFormFor("ci");
  const stored = storedForm(fitted({ id: "1", text }, storedForm).line);
  expect(Buffer.byteLength(stored)).toBeLessThanOrEqual(LINE_LIMIT);
  expect(JSON.parse(stored)).toMatchObject(needed);
});
