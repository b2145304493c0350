import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { escaped, escapedWithin, typedText } from "../../../adapters/slack/markup.ts";
import { render } from "../../../adapters/slack/render.ts";
import { actions, code, facts, heading, note, reply, rows, text, warning } from "../../../src/reply.ts";
import { clip } from "../../../src/text/clip.ts";
import { validate } from "../../fakes/slack/message.ts";
import { see } from "../../fakes/slack/seen.ts";

const NASTY = ":wave: `tick <!channel> @everyone *b* _i_ <https://a.example|x> [y](https://b.example) &amp; <@U1>";

function shown(blocks) {
  const checked = validate(JSON.parse(JSON.stringify({ blocks: render({ outcome: "done", blocks }) })));
  if ("error" in checked) throw new Error(`${checked.error}: ${checked.detail}`);
  return see(checked.message);
}

const row = (title, index = 0) => ({
  id: `a1b2c3d${index}`,
  severity: "major",
  count: 12345,
  title,
  notes: ["billing, research, support and 3 more", "12d ago", "regressed"],
  action: { label: "Resolve", command: `resolve ${index} `.padEnd(90, "x") },
});

test("a row shows its mark, id, count, title, notes and button", () => {
  const seen = shown([rows([{ ...row("no 'lint' target"), action: { label: "Resolve", command: "resolve a1" } }])]);
  expect(seen.text).toBe(
    "🔴 a1b2c3d0 ×12,345 no 'lint' target\nbilling, research, support and 3 more · 12d ago · regressed",
  );
  expect(seen.buttons).toMatchObject([{ label: "Resolve", value: "resolve a1" }]);
});

test.each([
  ["heading", heading(NASTY)],
  ["short heading", heading(NASTY.slice(0, 40)), NASTY.slice(0, 40)],
  ["text", text(NASTY)],
  ["note", note(NASTY)],
  ["warning", warning(NASTY)],
  ["code", code(`\`\`\`\n${NASTY}`)],
  ["fact", facts({ Tool: NASTY })],
  ["title", rows([row(NASTY)])],
  ["row's note", rows([{ title: "t", notes: [NASTY] }])],
])("markup in a %s is shown as typed", (_, block, typed = NASTY) => {
  expect(shown([block])).toMatchObject({ text: expect.stringContaining(typed), pings: [], live: [] });
});

test("the fake does see markup that leaks", () => {
  const seen = see({ blocks: [{ type: "section", text: { type: "mrkdwn", text: NASTY } }] });
  expect(seen.pings.toSorted()).toEqual(["U1", "channel", "everyone"]);
  expect(seen.live).toEqual(expect.arrayContaining([":wave:", "https://a.example"]));
  expect(seen.text).not.toContain("*b*");
});

test.each(["<&>", '"\\', "界", "😀"])("ten full rows made of %s fit, each cut to a line", (unit) => {
  const title = unit.repeat(200).slice(0, 200);
  const notes = [1, 2, 3].map((n) => note(`${n}: 42 more are open; /friction list shows the rest of them`));
  const list = rows(Array.from({ length: 10 }, (_, index) => row(title, index)));
  const seen = shown([heading("52 open signals, 1,234 occurrences, 10 major"), list, ...notes]);
  expect(seen.text.split(clip(title, 100))).toHaveLength(11);
  expect(seen.buttons).toHaveLength(10);
  expect(seen.text).not.toContain("Shortened");
});

test.each(["<&>\n", '"'])("code of 2,500 characters made of %j fits whole", (unit) => {
  const detail = unit.repeat(2500).slice(0, 2500);
  expect(shown([code(detail), code(detail)]).text).toBe(`${detail}\n${detail}`);
});

test("a heading too long for a header is kept whole", () => {
  for (const words of ["x".repeat(151), "&".repeat(31)]) expect(shown([heading(words)]).text).toBe(words);
});

test("a long list keeps its first rows, its warning and its button, and counts the rest", () => {
  const list = rows(Array.from({ length: 10_000 }, (_, index) => row(`signal ${index}.`)));
  const seen = shown([list, warning("one ledger is read-only"), actions({ label: "Undo", command: "undo" })]);
  const kept = seen.text.match(/signal \d+\./g);
  expect(kept).toEqual(Array.from(kept, (_, index) => `signal ${index}.`));
  expect(seen.text).toContain("one ledger is read-only");
  expect(seen.text).toContain(`${(10_000 - kept.length).toLocaleString("en")} rows left out`);
  expect(seen.buttons.at(-1).value).toBe("undo");
});

test("cut text and unusable buttons are owned up to", () => {
  expect(shown([code("x".repeat(50_000))]).text).toMatch(/x…\nShortened to fit Slack\.$/);
  const seen = shown([actions({ label: "a", command: "x".repeat(2001) }, { label: "b", url: "javascript:1" })]);
  expect(seen).toMatchObject({ buttons: [], text: "Shortened to fit Slack." });
  expect(shown(reply("done", []).blocks).text).toBe("Nothing to show.");
});

describe("any reply", () => {
  const unit = fc.oneof(
    fc.constantFrom(...'<>&*_`~"\\ \n\0\x1b😀', "\ud800", "&amp;", "<!here>", ":x:", "@here", "http://a.b"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const words = fc
    .tuple(fc.array(unit, { maxLength: 6 }), fc.constantFrom(1, 1, 1, 10, 75, 3000))
    .map(([units, times]) => units.join("").repeat(times));
  const maybe = (value) => fc.option(value, { nil: undefined });
  const command = fc.record({ label: words, command: words, style: maybe(fc.constantFrom("primary", "danger")) });
  const link = fc.record({
    label: words,
    url: fc.oneof(
      words,
      words.map((path) => `https://a.example/${path}`),
    ),
  });
  const many = (item) => fc.oneof(fc.array(item, { maxLength: 3 }), fc.array(item, { maxLength: 60, size: "max" }));
  const anyRow = fc.record({
    id: maybe(words),
    severity: maybe(fc.constantFrom("major", "minor")),
    count: maybe(fc.nat()),
    title: words,
    notes: fc.array(words, { maxLength: 3 }),
    action: maybe(command),
  });
  const prose = fc.record({ type: fc.constantFrom("heading", "text", "note", "warning", "code"), text: words });
  const block = fc.oneof(
    prose,
    many(anyRow).map(rows),
    many(fc.record({ label: words, value: words })).map((facts) => ({ type: "facts", facts })),
    many(fc.oneof(command, link)).map((all) => actions(...all)),
  );

  test("is accepted and inert", () => {
    fc.assert(
      fc.property(fc.oneof(fc.array(block, { maxLength: 6 }), many(prose)), (blocks) => {
        expect(shown(blocks)).toMatchObject({ pings: [], live: [] });
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  test("shows all its text as written, or says that it doesn't", () => {
    const visible = prose.filter((one) => one.text.trim() && !/[^\P{C}\n]/u.test(one.text));
    fc.assert(
      fc.property(many(visible), (blocks) => {
        const seen = shown(blocks).text;
        expect(blocks.every((one) => seen.includes(one.text))).toBe(!seen.includes("Shortened to fit Slack"));
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  test("escaping is undone exactly, and a cut leaves no half entity", () => {
    fc.assert(
      fc.property(words, fc.integer({ min: 1, max: 100 }), (typed, limit) => {
        expect(typedText(escaped(typed))).toBe(typed);
        expect(escapedWithin(typed, limit).length).toBeLessThanOrEqual(limit);
        expect(escapedWithin(typed, limit)).not.toMatch(/&(?!amp;|lt;|gt;)/);
      }),
      { seed: 7 },
    );
  });
});

test.each([
  ["<https://a.example/?a=1&amp;b=2>", "https://a.example/?a=1&b=2"],
  ["no <http://setup.py|setup.py> here", "no setup.py here"],
  ["<mailto:a@b.example|a@b.example>", "a@b.example"],
  ["<@U1|ops> <#C1|general> <!here> <!subteam^S1|@oncall>", "@ops #general @here @oncall"],
  ["&lt;!channel&gt; &amp;lt;", "<!channel> &lt;"],
  ["Vec<std::string> & <stdin> a < b", "Vec<std::string> & <stdin> a < b"],
  ["<std::string>", "<std::string>"],
])("command text %s reads as %s", (received, typed) => {
  expect(typedText(received)).toBe(typed);
});
