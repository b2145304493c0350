import fc from "fast-check";
import { expect, test } from "vitest";
import { commandOf } from "../../../adapters/discord/buttons.ts";
import { render } from "../../../adapters/discord/render.ts";
import { actions, code, facts, heading, note, reply, rows, text, warning } from "../../../src/reply.ts";
import { clip } from "../../../src/text/clip.ts";
import { messageProblems } from "../../fakes/discord/limits.ts";
import { see } from "../../fakes/discord/seen.ts";

const LEFT_OUT = "left out to fit";
const MARKUP = [
  ..."\\*_~`|<>[]()@:#-+.&!/ a1é😀",
  ...["```", "**", "||", "> ", ">>> ", "-# ", "# ", "- ", "1. ", ":wave:", "@everyone", "@here", "¯\\_(ツ)_/¯"],
  ...["<@123456789012345678>", "<@&123456789012345678>", "<#123456789012345678>", "<t:1:R>", "<!channel>"],
  ...["<:ab:123456789012345678>", "</x:123456789012345678>", "https://a.example/b", "<https://a.example>"],
  ...["[a](https://a.example)", "discord.gg/abc"],
];

function seen(blocks) {
  const message = render(reply("done", blocks));
  expect(messageProblems(message)).toEqual([]);
  return see(() => message);
}

const joined = (parts) =>
  fc
    .array(fc.constantFrom(...parts), { minLength: 1, maxLength: 12 })
    .map((pieces) => pieces.join("").trim())
    .filter(Boolean);

test("the fake sees markup that is not escaped", () => {
  const leak = see(() => ({ content: "**a** :wave: <@123456789012345678> @everyone https://a.example discord.gg/x" }));
  expect(leak.live).toHaveLength(5);
  expect(leak.pings).toEqual(["123456789012345678", "@everyone"]);
  expect(leak.text).not.toContain("**");
});

test("a row shows its mark, id, count, title and notes, and names its button", () => {
  const action = { label: "Resolve", command: "resolve a1b2" };
  const message = seen([
    heading("2 open signals"),
    rows([
      { id: "a1b2", severity: "major", count: 1200, title: "no 'lint' target", notes: ["ava", "2h ago"], action },
      { title: "a rule", notes: [], action },
    ]),
  ]);
  expect(message.raw.embeds[0].description).toBe(
    "**2 open signals**\n\n🔴 `a1b2` **×1,200** no 'lint' target\n-# ava · 2h ago\n`#1` a rule",
  );
  expect(message.buttons.map(({ label }) => label)).toEqual(["Resolve a1b2", "Resolve #1"]);
  expect(message.buttons.map(({ value }) => commandOf(value))).toEqual(["resolve a1b2", "resolve a1b2"]);
});

test("any text is shown as written in every place, and nothing comes alive", () => {
  fc.assert(
    fc.property(joined(MARKUP), joined([...MARKUP, "\n", "\n"]), (line, lines) => {
      const places = [
        [heading(line), line],
        [text(lines), lines],
        [warning(lines), `⚠️ ${lines}`],
        [note(line), line],
        [code(lines), lines],
        [facts({ [line]: lines }), `${line}: ${lines}`],
        [rows([{ title: line, notes: [line] }]), `${line}\n${line}`],
      ];
      for (const [block, expected] of places) {
        expect(seen([block])).toMatchObject({ text: expected, live: [], pings: [] });
      }
      const together = seen(places.map(([block]) => block));
      expect(together.text.replace(/\n+/g, "\n")).toBe(
        places
          .map(([, shown]) => shown)
          .join("\n")
          .replace(/\n+/g, "\n"),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("any reply fits every limit and stays inert", () => {
  const unit = fc.oneof(joined([...MARKUP, "\n", "\t", "\r", "\0", "\ud83d"]), fc.string({ unit: "binary" }));
  const string = fc.tuple(unit, fc.constantFrom(0, 1, 1, 1, 1, 9, 90, 900)).map(([part, times]) => part.repeat(times));
  const many = (item) => fc.oneof(fc.array(item, { maxLength: 3 }), fc.array(item, { maxLength: 40, size: "max" }));
  const maybe = (item) => fc.option(item, { nil: undefined });
  const command = fc.record({ label: string, command: string });
  const row = fc.record({
    id: maybe(string),
    count: maybe(fc.nat()),
    severity: maybe(fc.constantFrom("major", "minor")),
    title: string,
    notes: fc.array(string, { maxLength: 3 }),
    action: maybe(command),
  });
  const link = fc.record({ label: string, url: fc.oneof(string, fc.constant("https://a.example/x")) });
  const block = fc.oneof(
    fc.record({ type: fc.constantFrom("heading", "text", "note", "warning", "code"), text: string }),
    many(row).map(rows),
    many(fc.record({ label: string, value: string })).map((facts) => ({ type: "facts", facts })),
    many(fc.oneof(command, link)).map((all) => actions(...all)),
  );
  fc.assert(
    fc.property(fc.array(block, { maxLength: 8 }), (blocks) => {
      // A link action is the one thing that may be live.
      expect(seen(blocks).live.filter((target) => !target.startsWith("https://a.example/b"))).toEqual([]);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test.each(["<&>", "*_`", "\\", "word "])("ten rows of 200 characters of %s fit, each cut to a line", (unit) => {
  const title = unit.repeat(200).slice(0, 200).trim();
  const ten = Array.from({ length: 10 }, (_, index) => ({
    id: `abcdef0${index}`,
    severity: "major",
    count: 123456,
    title,
    notes: ["billing_agent, support_agent, research_agent and 12 more", "12d ago", "regressed"],
    action: { label: "Resolve", command: `resolve abcdef0${index}` },
  }));
  const foot = [1, 2, 3].map(() => note("Some more signals are open; /friction list pages through all of them."));
  const message = seen([heading("1,234 open signals, 56,789 occurrences, 12 major"), rows(ten), ...foot]);
  expect(message.text.split(clip(title, 100))).toHaveLength(11);
  expect(message.text).not.toContain(LEFT_OUT);
  expect(new Set(message.buttons.map(({ label }) => label)).size).toBe(10);
});

test.each(["*", "x = 1\n", "```js\nlet a_b = `c`\n```\n", "`"])("2,500 characters of code made of %j fit", (unit) => {
  const detail = unit.repeat(2500).slice(0, 2500).trim();
  const message = seen([heading("Signal"), facts({ Agent: "ava" }), code(detail)]);
  // Only text that is nearly all markup outgrows one embed, and goes on in the next.
  expect(unit === "`" ? message.text.replaceAll("\n", "") : message.text).toContain(detail);
  expect(message.text).not.toContain(LEFT_OUT);
});

test("a long list says what it left out, and keeps the warning and buttons beneath it", () => {
  const action = { label: "Show", command: "show" };
  const all = Array.from({ length: 5000 }, (_, id) => ({ id: `id${id}`, title: "x".repeat(90), notes: [], action }));
  const message = seen([rows(all), warning("Alerts are failing"), actions({ label: "Next", command: "list" })]);
  const left = Number(/and ([\d,]+) more/.exec(message.text)[1].replace(",", ""));
  expect(message.text.match(/^id\d/gm).length + left).toBe(5000);
  expect(message.text).toMatch(/Alerts are failing\n.*left out to fit/);
  expect(message.buttons.at(-1).label).toBe("Next");
});

test.each([
  ["a huge text", [text("*".repeat(1e6))]],
  ["many blocks", Array(500).fill(note("n"))],
  ["a command too long to carry", [actions({ label: "Go", command: "x".repeat(97) })]],
  ["a link too long to carry", [actions({ label: "Go", url: `https://a.example/${"x".repeat(5000)}` })]],
])("%s is owned up to", (_, blocks) => {
  expect(seen(blocks)).toMatchObject({ text: expect.stringContaining(LEFT_OUT), buttons: [] });
});

test("links that can't be buttons stay reachable", () => {
  const long = `https://github.com/o/r/issues/new?body=${"x".repeat(900)}`;
  const message = seen([
    actions(
      { label: "Console", url: "http://friction:8000/#a" },
      { label: "File issue", url: `${long}(1)` },
      { label: "Docs", url: "https://a.example/d" },
    ),
  ]);
  expect(message).toMatchObject({
    text: "Console: http://friction:8000/#a\nFile issue",
    live: [`${long}%281%29`],
    buttons: [{ label: "Docs", url: "https://a.example/d" }],
  });
});
