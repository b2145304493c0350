import fc from "fast-check";
import { expect, test } from "vitest";
import { itemsOf } from "../../../src/backlog/list.ts";
import { View } from "../../../src/backlog/view.ts";
import { openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";

test("a scope that is asked after every change sees what a new one sees", async () => {
  const home = makeHome();
  const { core, say } = await openProduct(home);
  const scopeOf = (name) => (origin) => origin.agent === name;
  const lasting = ["a", "b"].map((name) => [name, scopeOf(name)]);
  const itemsIn = (scope) => {
    const view = new View(core.backlog, scope);
    return itemsOf(view, view.signals().sort(view.order()));
  };
  const step = fc.record({
    act: fc.constantFrom("add", "add", "add", "resolve", "reopen"),
    agent: fc.constantFrom("a", "b", "c"),
    severity: fc.constantFrom("minor", "major"),
    times: fc.constantFrom(1, 9),
  });
  for (const [at, { act, times, ...fields }] of fc.sample(step, { seed: 3, numRuns: 120 }).entries()) {
    const summary = `problem ${Math.floor(at / 10)}.`;
    if (act === "add") home.append(...Array.from({ length: times }, () => line(summary, fields)));
    else await say(`${act} ${summary} agent:${fields.agent}`, undefined, { confirmed: true });
    await core.catchUp();
    for (const [name, scope] of lasting) expect(await itemsIn(scope)).toEqual(await itemsIn(scopeOf(name)));
  }
  expect(home.entries().some((entry) => entry.resolved_at)).toBe(true);
});
