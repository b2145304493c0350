import fc from "fast-check";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { HEAD } from "../../../src/alerts/documents.ts";
import { Journal } from "../../../src/alerts/journal.ts";
import { SECOND } from "../../../src/text/time.ts";
import { memoryLog } from "../../support/core.ts";

/** A state in memory that notes what is written, and fails writes on request. */
function memoryState(documents = new Map()) {
  const state = {
    overflowed: 0,
    writesUntilFailure: -1,
    written: [],
    unwritable: undefined,
    copy: () => memoryState(new Map(documents)),
    read: async ({ name, empty }) => documents.get(name) ?? empty,
    async update(document, change) {
      if (state.writesUntilFailure-- === 0) throw new Error("the disk is full");
      if (document.name === state.unwritable) throw new Error(`${document.name} is damaged`);
      state.written.push(document.name);
      const value = change(await state.read(document));
      if (document.name.includes("overflow")) state.overflowed += value.length;
      documents.set(document.name, value);
    },
    remove: async (name) => void documents.delete(name),
    list: async (prefix) => [...documents.keys()].filter((name) => name.startsWith(prefix)),
  };
  return state;
}

const open = (state, log = memoryLog()) => Journal.open(state, log, 0);
const idOf = (index) => `${(index % 256).toString(16).padStart(2, "0")}${index}`;
function write(journal, from, count, record) {
  for (let index = from; index < from + count; index++) journal.set("here", idOf(index), record);
}

test("a burst is written once, however many saves follow it", async () => {
  const state = memoryState();
  const journal = await open(state);
  write(journal, 0, 20_000, { newest: 0, touchedAt: 0 });
  for (let index = 0; index < 10; index++) {
    write(journal, index, 1, { newest: 1, touchedAt: 1 });
    await journal.save();
  }
  await journal.close();
  expect(state.overflowed).toBe(20_000);
});

test("after any bursts, drops and failed writes, a restart finds the records of the last save", async () => {
  const step = fc.record({
    from: fc.nat(2000),
    count: fc.constantFrom(1, 60, 1000, 2500),
    isDrop: fc.boolean(),
    saves: fc.constantFrom(1, 2, 12, 30),
    failsAt: fc.constantFrom(-1, -1, 0, 1, 2),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 10 }), async (steps) => {
    const state = memoryState();
    const journal = await open(state);
    for (const [time, { from, count, isDrop, saves, failsAt }] of steps.entries()) {
      write(journal, from, count, isDrop ? null : { newest: time, touchedAt: time });
      state.writesUntilFailure = failsAt;
      for (let turn = 0; turn < saves; turn++) await journal.save();
      state.writesUntilFailure = -1;
      await journal.save();
      const shown = (one) =>
        [...one.of("here")]
          .map(([id, { newest }]) => `${id} ${newest}`)
          .sort()
          .join();
      expect(shown(await open(state.copy()))).toBe(shown(journal));
    }
    await journal.close();
  });
  await fc.assert(property, { seed: 5, numRuns: 15 });
});

describe("with time in the test's hands", () => {
  beforeEach(() => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setImmediate", "performance"] });
    onTestFinished(() => vi.useRealTimers());
  });
  const inHead = async (state) => (await state.read(HEAD)).records.length;
  const afterCrash = async (state) => (await open(state.copy())).of("here");

  test("news is stored at once in a calm, also after a storm", async () => {
    const state = memoryState();
    const journal = await open(state);
    write(journal, 0, 600, { newest: 0, touchedAt: 0 });
    await vi.runAllTimersAsync();
    write(journal, 600, 1, { newest: 1, touchedAt: 1 });
    journal.saveShortly();
    await vi.advanceTimersByTimeAsync(0);
    expect((await afterCrash(state)).size).toBe(601);
  });

  test("a storm that never lets up is stored each second and no oftener, and its head keeps shrinking", async () => {
    const state = memoryState();
    const journal = await open(state);
    for (let tenth = 0; tenth < 200; tenth++) {
      write(journal, 20 * tenth, 20, { newest: tenth, touchedAt: tenth });
      journal.saveShortly();
      await vi.advanceTimersByTimeAsync(SECOND / 10);
      const stored = await afterCrash(state);
      expect(stored.size).toBeGreaterThanOrEqual(20 * (tenth - 9));
      expect((await state.read(HEAD)).overflow).toEqual([]);
    }
    expect(state.written.filter((name) => name === HEAD.name).length).toBeLessThan(25);
    expect(state.written.filter((name) => name === "alerts-records-0").length).toBeLessThan(8);
  });

  test.each([49, 600, 5000])("a burst of %i during a pause leaves the head, and then writing ends", async (count) => {
    const state = memoryState();
    const journal = await open(state);
    for (const time of [0, 1]) {
      write(journal, 0, count, { newest: time, touchedAt: time });
      await journal.save();
      await vi.advanceTimersByTimeAsync(SECOND / 2);
    }
    // This throws if the timers never run out.
    await vi.runAllTimersAsync();
    expect(await inHead(state)).toBeLessThan(49);
    expect(await state.list("alerts-overflow")).toEqual([]);
    expect(await afterCrash(state)).toEqual(journal.of("here"));
  });

  test("closing during a pause stores everything, and nothing is written after it", async () => {
    const state = memoryState();
    const journal = await open(state);
    write(journal, 0, 600, { newest: 0, touchedAt: 0 });
    await journal.save();
    write(journal, 300, 600, { newest: 1, touchedAt: 1 });
    journal.saveShortly();
    await journal.close();
    expect(await afterCrash(state)).toEqual(journal.of("here"));
    state.written.length = 0;
    await vi.runAllTimersAsync();
    expect(state.written).toEqual([]);
  });

  test("a shard that can't be written is logged once and shown until it is mended, and costs no record", async () => {
    const [state, log] = [memoryState(), memoryLog()];
    const journal = await open(state, log);
    state.unwritable = "alerts-records-3";
    write(journal, 0, 600, { newest: 0, touchedAt: 0 });
    for (let second = 0; second < 20; second++) {
      await vi.advanceTimersByTimeAsync(SECOND);
      expect(journal.problem).toContain("alerts-records-3 is damaged");
    }
    expect(log.lines).toEqual([journal.problem]);
    expect(await afterCrash(state)).toEqual(journal.of("here"));
    state.unwritable = undefined;
    await vi.runAllTimersAsync();
    expect(journal.problem).toBeUndefined();
    expect(await inHead(state)).toBeLessThan(49);
  });
});
