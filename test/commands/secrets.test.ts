import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { maskPending } from "../../commands/pending.ts";
import { itemsOf } from "../../src/backlog/list.ts";
import { serveHere } from "../adapters/http/rig.ts";
import { openProduct } from "../support/core.ts";
import { line, makeHome } from "../support/home.ts";

/** All that the files in a folder hold. */
const textIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((found) => found.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"))
    .join("\n");

test("a reason is masked before a preview stores it", async () => {
  const home = makeHome();
  home.append(line("a first wall"), line("a second wall"));
  const { say } = await openProduct(home);
  const { buttons } = await say("resolve a reason:the password is swordfish");
  expect(textIn(home.paths.state)).toContain("the password is [redacted]");
  await say(Object.values(buttons)[0]);
  expect(home.entries()[0].resolved_reason).toBe("the password is [redacted]");
  expect(textIn(home.dir)).not.toContain("swordfish");
});

test("a preview that a release stored is masked", async () => {
  const home = makeHome();
  const { core } = await openProduct(home);
  const pending = { command: "resolve PASS=swordfish reason:PASS=swordfish", offeredTo: "a", previewed: [] };
  await core.state.update({ name: "pending-01", version: 1, empty: null }, () => pending);
  await maskPending(core.state);
  expect(textIn(home.paths.state)).toContain("resolve PASS=[redacted] reason:PASS=[redacted]");
});

test("a list carries the start of a long vent, and search sees all of it but its secrets", async () => {
  const home = makeHome();
  const message = `PASS=swordfish ${"token".repeat(200_000)} lastword PASS=trombone`;
  home.append(`${JSON.stringify({ timestamp: "2026-03-01T10:00:00Z", message })}\n`);
  const { say, view } = await openProduct(home);
  const [{ detail }] = await itemsOf(view, view.signals());
  expect(detail).toHaveLength(4000);
  expect(detail).toMatch(/^PASS=\[redacted\] (token)+\w*…$/);
  expect((await say("list lastword")).rows).toHaveLength(1);
  expect((await say("list trombone")).rows).toHaveLength(0);
});

test.each(["summary", "tool", "agent", "branch", "entry_id", "resolved_reason", "resolved_at"])(
  "a list carries the start of a long %s",
  async (field) => {
    const home = makeHome();
    home.append(line("a wall", { resolved_at: "2026-03-02T10:00:00Z", [field]: "token ".repeat(170_000) }));
    const hub = await serveHere(home);
    for (const grouped of [true, false]) {
      const { body } = await hub.get(`/?resolved=true&grouped=${grouped}`);
      expect(body.items).toHaveLength(1);
      expect(JSON.stringify(body).length).toBeLessThan(2000);
    }
  },
);

test("the buttons of a theme's preview carry its reason masked", async () => {
  const home = makeHome();
  home.append(...["", "again "].map((start) => line(`${start}deploy fails when the postgres port is in use`)));
  const { say } = await openProduct(home);
  const [{ id }] = (await say("themes", undefined, { json: true })).data.themes;
  const preview = JSON.stringify(await say(`resolve ${id} reason:PASS=swordfish`));
  expect(preview).toContain("reason:PASS=[redacted]");
  expect(preview).not.toContain("swordfish");
});
