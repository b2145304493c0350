import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, onTestFinished, test } from "vitest";
import { openFriction } from "../../../adapters/library/index.ts";
import { openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";
import { launch } from "../../support/process.ts";

async function open() {
  const home = makeHome();
  const friction = await openFriction({ agent: "shop", cwd: home.dir, env: home.env });
  onTestFinished(() => friction.close());
  return { home, friction };
}

test("it records, shows, resolves and tells a subscriber, also of what other programs write", async () => {
  const { home, friction } = await open();
  const events = [];
  friction.subscribe(({ type, data }) => events.push(`${type} ${data.summary}`));
  const { signal } = await friction.record({ summary: "no key", severity: "major" });
  expect(await friction.workingState()).toContain(`id=${signal.id}`);
  expect(await friction.resolve({ id: signal.id })).toMatchObject({ outcome: "resolved", entries: 1 });
  expect(await friction.review()).toMatchObject({ total: 0, signals: [] });
  home.append(line("theirs", { agent: "other" }), line("nobody's"), line("by hand", { agent: "shop" }));
  await expect
    .poll(() => events)
    .toEqual(["friction.recorded no key", "friction.resolved no key", "friction.recorded by hand"]);
});

test("a report that the types would refuse is refused, and one with an id is recorded once", async () => {
  const { home, friction } = await open();
  await expect(friction.record({ summary: "a", severity: "high" })).rejects.toThrow(
    "The severity must be one of minor, major.",
  );
  await expect(friction.record("a")).rejects.toThrow("The report must be an object with a summary.");
  for (const _ of [1, 2]) await friction.record({ summary: "a", id: "once", agent: "other" });
  expect(home.entries()).toMatchObject([{ agent: "shop", entry_id: "once" }]);
});

test("a program that uses the built library exits without closing it", async () => {
  const home = makeHome();
  const built = (name) => JSON.stringify(pathToFileURL(join(inject("built"), "library", name)));
  const program = `
    const friction = await (await import(${built("index.js")})).openFriction();
    const leave = friction.subscribe(() => {});
    await friction.record({ summary: "no key" });
    console.log((await friction.resolve({ summary: "no key" })).outcome, Object.keys(await import(${built("langchain.js")})).join());
    leave();`;
  const running = launch(process.execPath, ["--input-type=module", "-e", program], { env: home.env, cwd: home.dir });
  expect([await running.exited, running.stdout, running.stderr]).toEqual([
    0,
    "resolved frictionMiddleware,frictionTools\n",
    "",
  ]);
});

test("it waits for a reply, takes later ones once, and merges", async () => {
  const { home, friction } = await open();
  const { id, outcome } = await friction.vent("Which region is the bucket in?", "operator", { waitSeconds: 0.01 });
  expect(outcome).toBe("timed-out");
  await (await openProduct(home)).say(`reply ${id} Ireland`);
  expect([await friction.replies(), await friction.replies()]).toEqual([[expect.stringContaining("Ireland")], []]);
  const again = await friction.record({ summary: "The bucket's region is not documented" });
  expect(again.similar).toMatchObject([{ id }]);
  expect(await friction.merge(again.id, id)).toEqual({ outcome: "merged", hints: [] });
});
