import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { choicesOf, withoutNote } from "../../../adapters/discord/choices.ts";
import { startFakeDiscord } from "../../fakes/discord.ts";
import { line, makeHome } from "../../support/home.ts";
import { serve } from "../../support/process.ts";

test("a label that Discord sends in place of its value does what the value would", async () => {
  const fake = await startFakeDiscord();
  onTestFinished(() => fake.close());
  const home = makeHome(fake.env);
  home.configure(fake.config);
  home.append(line(`deploy failed ⟧ reason: ${"very long ".repeat(15)}`, { severity: "major" }), line("deploy failed"));
  await serve(home);

  for (const typed of ["", "deploy", "sta", "status", "resolve ", "show dep", "mute ", "d".repeat(95)]) {
    const choices = await fake.autocomplete(typed);
    expect(choices.length).toBeGreaterThan(0);
    expect(choices.map(({ name }) => withoutNote(name))).toEqual(choices.map(({ value }) => value));
  }
  const { name } = (await fake.autocomplete("resolve deploy")).find(({ name }) => name.includes("major"));
  await fake.command(`${name} reason: rolled back`);
  expect(home.entries().map(({ resolved_reason }) => resolved_reason)).toEqual(["rolled back", undefined]);
  expect(home.entries()[1]).not.toHaveProperty("resolved_at");
});

test("any note comes off again, also when its end was deleted", () => {
  const notes = fc.string({
    unit: fc.constantFrom("⟦", "⟧", " ", "\n", "😀", "reason:x", "resolves "),
    size: "medium",
  });
  const property = fc.property(notes, (note) => {
    const [{ name, value }] = choicesOf([{ value: "resolve 0123abcd", note }]);
    expect(name.length).toBeLessThanOrEqual(100);
    expect([withoutNote(name), withoutNote(name.replace(/⟧$/, ""))]).toEqual([value, value]);
  });
  fc.assert(property, { seed: 1 });
});

test.each(["e ⟦x⟧", "resolve type ⟦T⟧ is unknown"])("the text %s is left whole", (typed) => {
  expect(withoutNote(typed)).toBe(typed);
});
