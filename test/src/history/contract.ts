import { expect, test } from "vitest";
import { History } from "../../../src/history/history.ts";

export const link = (url, more = {}) => ({ type: "link", url, time: 1, by: "terminal:ada", signals: ["a"], ...more });
export const URLS = { kinds: ["link"], start: () => [], step: (urls, { url }) => urls.push(url) };

/** `newPlace` gives `open`, for one more store on the same history, and `keepFirst`, which restores a backup. */
export function historyContract(newPlace) {
  async function two() {
    const place = await newPlace();
    const [store, otherStore] = [await place.open(), await place.open()];
    return { ...place, store, one: new History(store), other: new History(otherStore) };
  }

  test("writers that race lose nothing, and every reader gets one order whatever the clocks say", async () => {
    const { one, other } = await two();
    await Promise.all(
      Array.from({ length: 40 }, (_, index) => (index % 2 ? one : other).record([link(`u${index}`, { time: -index })])),
    );
    await Promise.all([one.refresh(), other.refresh()]);
    expect(new Set(one.fold(URLS)).size).toBe(40);
    expect(other.decisions).toEqual(one.decisions);
    expect(one.decisions.map(({ seq }) => seq)).toEqual([...Array(40).keys()]);
  });

  test("a long history is read whole", async () => {
    const { one, other } = await two();
    const urls = Array.from({ length: 1200 }, (_, index) => `${"long ".repeat(20)}${index}`);
    await one.record(urls.map((url) => link(url)));
    await other.refresh();
    expect([other.fold(URLS), other.damaged]).toEqual([urls, 0]);
  });

  test("any text comes back as it was, and a decision recorded twice counts once", async () => {
    const { one, other } = await two();
    const decision = link("a\0\n\u2028\ud800é", { id: "same" });
    await Promise.all([one.record([decision]), other.record([decision])]);
    await one.refresh();
    expect(one.decisions).toEqual([{ ...decision, seq: 0 }]);
  });

  test("a damaged line costs that line alone, and a later version's kind is no damage", async () => {
    const { one, other, store } = await two();
    await one.record([link("before")]);
    const lines = [link(5, { id: "x" }), link("u", { id: "y", type: "mute" }), link("u", { id: "z", type: "later" })];
    await store.append(['{"type":"link","id":', "null", ...lines.map((line) => JSON.stringify(line))]);
    await other.record([link("after")]);
    expect([other.fold(URLS), other.damaged, other.error]).toEqual([["before", "after"], 4, undefined]);
  });

  test("folds skip what was undone", async () => {
    const { one } = await two();
    const [first] = await one.record([link("first"), link("second")]);
    expect(one.fold(URLS)).toEqual(["first", "second"]);
    const undo = (undoes) => one.record([{ type: "undo", undoes, time: 2, by: "terminal:ada", signals: [] }]);
    await undo(first);
    expect(one.fold(URLS)).toEqual(["second"]);
  });

  test("a history that went back to a backup is read afresh, also once it has grown again", async () => {
    const { one, other, keepFirst } = await two();
    await one.record([link("kept"), link("lost")]);
    await keepFirst();
    await other.record([link("anew"), link("more")]);
    await one.refresh();
    expect(one.fold(URLS)).toEqual(["kept", "anew", "more"]);
  });
}
