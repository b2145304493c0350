import { describe, expect, it } from "vitest";
import { line } from "../../support/home.ts";
import { followStore } from "../../support/store.ts";

const lines = (...texts) => texts.map((text) => ({ text: text.trimEnd() }));
const STAMP = { at: "2026-03-02T00:00:00.000001+00:00", by: "terminal:tester", reason: "fixed" };
const resolve = (keys, stamp = STAMP) => [{ keys, amendment: { type: "resolve", stamp } }];

/**
 * What every Store does. `makeLedger` prepares an empty ledger for one test, and returns a function that opens a
 * store on it; each call stands for another process.
 */
export function storeContract(name, makeLedger) {
  const follower = async (open) => followStore(await open());

  describe(`${name} as a Store`, () => {
    it("reports an append as live before it settles, and as history to a later follower", async () => {
      const open = await makeLedger();
      const first = await follower(open);
      expect(await first.store.append(lines(line("a"), line("b")))).toBe(2);
      expect(first.entries().map(({ summary }) => summary)).toEqual(["a", "b"]);
      expect(first.changes.filter(({ put }) => put.length).map(({ arrival }) => arrival)).toEqual(["live"]);

      const second = await follower(open);
      expect(second.keys()).toEqual(first.keys());
      expect(second.changes.every(({ arrival }) => arrival === "history")).toBe(true);
      expect(second.store.health()).toMatchObject({ entries: 2, skippedCount: 0, exists: true });
    });

    it("ignores an identity that it has, however the line is written", async () => {
      const { store, entries } = await follower(await makeLedger());
      await store.append(lines('{"ts":"2026-03-01T10:00:00Z","summary":"a"}', '{"summary":"b","entry_id":"one"}'));
      const again = lines('{"summary": "a", "ts": "2026-03-01T11:00:00+01:00"}', '{"summary":"c","entry_id":"one"}');
      expect(await store.append(again)).toBe(0);
      expect(entries()).toHaveLength(2);
    });

    it("keeps identical lines apart, in one call or by their ranks in several", async () => {
      const { store, entries } = await follower(await makeLedger());
      const text = line("twin").trimEnd();
      expect(await store.append([{ text }, { text }])).toBe(2);
      expect(await store.append([{ text }, { text }])).toBe(0);
      expect(await store.append([{ text, rank: 2 }])).toBe(1);
      expect(await store.append([{ text, rank: 2 }])).toBe(0);
      expect(entries()).toHaveLength(3);
    });

    it("refuses a whole append if one line is not an entry", async () => {
      const { store, entries } = await follower(await makeLedger());
      await expect(store.append(lines(line("good"), '{"kind":"model"}'))).rejects.toThrow(/Line 2 .*summary/);
      expect(entries()).toEqual([]);
    });

    it("gives back each line as it came, in the order asked for", async () => {
      const { store, keys } = await follower(await makeLedger());
      const odd = '{"summary":"nul \\u0000 lone \\ud800 é", "n": 12345678901234567890}';
      await store.append(lines(line("plain"), odd));
      const [plain, second] = keys();
      expect((await store.read([second, 12345, plain])).map(({ text }) => text)).toEqual([
        odd,
        expect.stringContaining("plain"),
      ]);
    });

    it("resolves only open entries, and a reopen restores the line", async () => {
      const { store, keys, entries } = await follower(await makeLedger());
      const texts = [line("a").trimEnd(), line("b").trimEnd()];
      await store.append(lines(...texts));
      const [a, b] = keys();
      expect(await store.amend(resolve([a]))).toEqual([a]);
      const later = { ...STAMP, at: "2026-03-03T00:00:00+00:00" };
      expect(await store.amend(resolve([a, b], later))).toEqual([b]);
      expect(entries().map(({ stamp }) => stamp)).toEqual([STAMP, later]);

      expect(await store.amend([{ keys: [a, b], amendment: { type: "reopen", at: later.at } }])).toEqual([b]);
      expect(await store.amend([{ keys: [a, b], amendment: { type: "reopen" } }])).toEqual([a]);
      expect((await store.read([a, b])).map(({ text }) => text)).toEqual(texts);
    });

    it("applies several edits to one entry in order", async () => {
      const { store, keys, entries } = await follower(await makeLedger());
      await store.append(lines(line("a")));
      const link = { keys: keys(), amendment: { type: "link", issueUrl: "https://example.com/1" } };
      await store.amend([...resolve(keys()), link, { keys: keys(), amendment: { type: "reopen" } }]);
      expect(entries()).toMatchObject([{ stamp: undefined, issueUrl: "https://example.com/1" }]);
    });

    it("shows one process's changes to another", async () => {
      const open = await makeLedger();
      const [writer, reader] = [await follower(open), await follower(open)];
      await writer.store.append(lines(line("a"), line("b")));
      await writer.store.amend(resolve([writer.keys()[0]]));
      await reader.store.refresh();
      expect(reader.entries().map(({ summary, stamp }) => [summary, stamp])).toEqual([
        ["a", STAMP],
        ["b", undefined],
      ]);
    });

    it("gives each entry to just one of two resolves at once", async () => {
      const open = await makeLedger();
      const one = await follower(open);
      await one.store.append(lines(...Array.from({ length: 50 }, (_, n) => line(`entry ${n}`))));
      const other = await follower(open);
      const changed = await Promise.all([
        one.store.amend(resolve(one.keys().slice(0, 35))),
        other.store.amend(resolve(one.keys().slice(15), { ...STAMP, by: "terminal:other" })),
      ]);
      expect(changed.flat().sort()).toEqual(one.keys().sort());
    });
  });
}
