import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { signalId } from "../../../src/backlog/signal.ts";
import { amenderFor, withFields } from "../../../src/ledger/amend.ts";
import { frictionLine } from "../../../src/ledger/compose.ts";
import { rankedKey, signalHash, unrankedKey } from "../../../src/ledger/identity.ts";
import { readLine } from "../../../src/ledger/jsonl/line.ts";
import { KeyMap } from "../../../src/ledger/key-map.ts";
import { parseLine, toEntry } from "../../../src/ledger/parse.ts";
import { START } from "../../support/home.ts";

describe("reading a line", () => {
  it("fills in what is missing, and minds neither case nor spaces", () => {
    expect(toEntry({ summary: "a" })).toMatchObject({ kind: "harness", severity: "minor", source: "agent", time: 0 });
    expect(
      toEntry({ summary: "a", kind: " Model", severity: "BLOCKER ", source: "Auto", resolution_owner: " Self " }),
    ).toMatchObject({
      kind: "model",
      severity: "major",
      source: "auto",
      owner: "self",
    });
  });

  it.each(["operator.", "Ｏｐｅｒａｔｏｒ", "`operator`"])("reads the owner %s", (resolution_owner) => {
    expect(toEntry({ summary: "a", resolution_owner }).owner).toBe("operator");
  });

  it("reads a vent", () => {
    const message = `${"long ".repeat(60)}\r\nsecond line`;
    const vent = toEntry({
      timestamp: START / 1000,
      message,
      workspace: "C:\\agents\\bob\\",
      resolution_owner: "self",
    });
    expect(vent).toMatchObject({ time: START, kind: "model", source: "agent", detail: message, agent: "bob" });
    expect(vent.summary).toBe(`${"long ".repeat(40).trim()}…`);
  });

  it("takes an empty stamp for none", () => {
    expect([null, "", false].map((resolved_at) => toEntry({ summary: "a", resolved_at }).stamp)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it("never throws, whatever the bytes", () => {
    const piece = fc.oneof(
      fc.constantFrom('{"', "}", '"summary":', '"a"', ",", "\\", "[", "\0", "\xef\xbb\xbf"),
      fc.string({ unit: "binary", maxLength: 2 }),
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.from(pieces.join(""), "latin1");
      const cause = readLine(bytes, 0, bytes.length, (entry, start, end) => {
        expect(parseLine(bytes.toString("utf8", start, end))).toEqual(entry);
      });
      expect(["string", "undefined"]).toContain(typeof cause);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe("writing a line", () => {
  it("masks, cuts, and opens the detail with a cut summary", () => {
    const summary = `token=abc ${"word ".repeat(50)}`.trim();
    const written = JSON.parse(
      frictionLine({ summary, detail: `dbpassword=abc123 https://TOKEN@host/x ${"d".repeat(600)}` }, START),
    );
    expect(written).toMatchObject({
      ts: "2026-03-01T10:00:00.000000+00:00",
      kind: "harness",
      severity: "minor",
      source: "agent",
    });
    expect([written.summary.length, written.summary.at(-1), written.detail.length]).toEqual([200, "…", 916]);
    expect(written.detail).toContain(
      `${summary.replace("abc", "[redacted]")}\n\ndbpassword=[redacted] https://[redacted]@host/x`,
    );
  });

  it("escapes the characters on which protoAgent splits lines", () => {
    expect(frictionLine({ summary: "a\u2028b\u2029c\u0085d" }, START)).toContain('"a\\u2028b\\u2029c\\u0085d"');
  });

  it("sets and removes fields around the others", () => {
    expect(
      withFields('{"agent": "x", "summary": "a", "n": 1.0, "gone": {"agent": 1}}', { agent: "y", gone: undefined }),
    ).toBe('{ "summary": "a", "n": 1.0,"agent":"y"}');
  });
});

it("restores any line exactly by a resolve and a reopen", () => {
  const fields = fc.dictionary(
    fc.oneof(fc.string(), fc.constant("nested")),
    fc.oneof(fc.jsonValue(), fc.constant({ resolved_at: "x" })),
  );
  const property = fc.property(
    fields,
    fc.constantFrom(0, 1, "\t"),
    fc.string({ unit: "binary" }),
    (extra, indent, reason) => {
      const line = Buffer.from(JSON.stringify({ ...extra, summary: "a" }, null, indent).replaceAll("\n", " "));
      const stamp = { at: "2026-03-01T10:00:00Z", by: "me", reason };
      const resolved = amenderFor({ type: "resolve", stamp })(line);
      expect(parseLine(resolved.toString()).stamp).toEqual(stamp);
      expect(amenderFor({ type: "reopen" })(resolved)).toEqual(line);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe("identity", () => {
  it("stays what stored keys were made with", () => {
    const key = unrankedKey(toEntry({ ts: "2026-03-01T10:00:00.000001Z", summary: "a", detail: "b" }));
    expect([key, rankedKey(key, 1), unrankedKey(toEntry({ summary: "a", entry_id: "one" }))]).toMatchInlineSnapshot(`
      [
        1016822856468040,
        2003202561986877,
        3283297647736746,
      ]
    `);
  });

  it("gives a signal the id that stored mutes and filed issues know it by", () => {
    expect(signalId("harness", "tool 'task' raised TimeoutError")).toMatchInlineSnapshot(`"9611f06cd660406c"`);
  });

  it("gives each kind and summary a hash of its own, short ones too", () => {
    const texts = Array.from({ length: 300_000 }, (_, n) =>
      n % 2 ? n.toString(36) : `tool failed at line ${n} of the file`,
    );
    expect(new Set(texts.flatMap((text) => [signalHash("harness", text), signalHash("model", text)])).size).toBe(
      600_000,
    );
  });

  it("tells apart entries that differ in any part of it", () => {
    const keys = new Set();
    for (let n = 0; n < 50_000; n++) {
      const variants = [
        { ts: START + n },
        { summary: `s${n}` },
        { summary: `s${n}`, kind: "model" },
        { detail: `d${n}` },
        { entry_id: `${n}` },
      ];
      for (const variant of variants) keys.add(unrankedKey(toEntry({ summary: "a", ...variant })));
    }
    expect(keys.size).toBe(250_000);
  });
});

it("finds values by key as a Map does", () => {
  // Keys that share their low bits land in one run of slots.
  const key = fc.tuple(fc.nat(20), fc.constantFrom(0, 1, 62, 63, 255)).map(([high, low]) => high * 2 ** 32 + low);
  const property = fc.property(fc.array(fc.tuple(fc.boolean(), key), { maxLength: 300, size: "max" }), (steps) => {
    const [map, expected] = [new KeyMap(), new Map()];
    for (const [at, [isAdding, one]] of steps.entries()) {
      for (const either of [map, expected]) either[isAdding ? "set" : "delete"](one, at);
    }
    expect(steps.map(([, one]) => map.get(one))).toEqual(steps.map(([, one]) => expected.get(one)));
    const values = [];
    map.forEach((value, key) => {
      values.push(value);
      expect(map.endingIn(key >>> 0).sort()).toEqual(
        [...expected].flatMap(([other, one]) => (other >>> 0 === key >>> 0 ? one : [])).sort(),
      );
    });
    expect([map.size, values.sort()]).toEqual([expected.size, [...expected.values()].sort()]);
  });
  fc.assert(property, { seed: 1 });
});

it("removes exactly the named members, however they are spaced or spelt", () => {
  const names = ["a", "ab", "b", "resolved_at"];
  const objects = fc.dictionary(fc.constantFrom(...names, "é"), fc.jsonValue());
  const removes = (object, gone, indent) => {
    const text = JSON.stringify(object, null, indent).replace('"a":', '"\\u0061":');
    const rest = Object.entries(JSON.parse(text)).filter(([name]) => !gone.includes(name));
    const removed = withFields(text, Object.fromEntries(gone.map((name) => [name, undefined])));
    expect(JSON.parse(removed)).toEqual(Object.fromEntries(rest));
  };
  fc.assert(fc.property(objects, fc.subarray(names), fc.nat(1), removes), { seed: 1 });
});
