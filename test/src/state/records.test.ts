import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { fileState } from "../../../src/state/file-state.ts";
import { open } from "../../adapters/postgres/rig.ts";
import { makeHome } from "../../support/home.ts";
import { describeWithPostgres } from "../../support/postgres.ts";

const NOTES = { name: "notes", version: 1, hasShape: (note) => typeof note.text === "string" };
const note = (text) => ({ text });
const all = async (state, table = NOTES) => Object.fromEntries((await state.readRecords(table)).records);

/** `twoStates` opens one empty place twice, as two processes would. */
function recordsContract(twoStates) {
  it("puts, replaces and deletes by key, for every process, and keeps tables apart", async () => {
    const [one, other] = await twoStates();
    expect(await other.readRecords(NOTES)).toEqual({ records: new Map(), damaged: 0 });
    await one.writeRecords(NOTES, Object.entries({ a: note("1"), b: note("2"), c: note("3") }));
    expect(await all(other)).toEqual({ a: note("1"), b: note("2"), c: note("3") });
    await one.writeRecords(NOTES, [
      ["a", null],
      ["a", note("4")],
      ["b", note("5")],
      ["b", null],
      ["unknown", null],
    ]);
    expect(await all(other)).toEqual({ a: note("4"), c: note("3") });
    expect(await all(other, { ...NOTES, name: "others" })).toEqual({});
  });

  it("reads a large table whole", async () => {
    const [one, other] = await twoStates();
    await one.writeRecords(
      NOTES,
      Array.from({ length: 10_000 }, (_, n) => [`${n}`, note("")]),
    );
    expect((await other.readRecords(NOTES)).records.size).toBe(10_000);
  });

  it("keeps any text, in keys and values", async () => {
    const [one, other] = await twoStates();
    const odd = '\0 \ud800 \n "é" \\ {,} NULL';
    await one.writeRecords(NOTES, [
      [odd, note(odd)],
      ["", note("")],
    ]);
    expect(await all(other)).toEqual({ [odd]: note(odd), "": note("") });
  });

  it("loses nothing among writers at once", async () => {
    const states = await twoStates();
    const write = (n) =>
      states[n % 2].writeRecords(NOTES, [
        [`own ${n}`, note("")],
        ["shared", note("x".repeat(20_000))],
      ]);
    await Promise.all(Array.from({ length: 20 }, (_, n) => write(n)));
    expect((await states[0].readRecords(NOTES)).records.size).toBe(21);
  });

  it("loses a damaged record alone, and drops it with the next write", async () => {
    const [one, other] = await twoStates();
    await one.writeRecords(NOTES, Object.entries({ a: note("1"), b: { text: 2 }, c: note("3") }));
    expect((await other.readRecords(NOTES)).damaged).toBe(1);
    expect(await all(other)).toEqual({ a: note("1"), c: note("3") });
    await other.writeRecords(NOTES, []);
    expect([(await one.readRecords(NOTES)).damaged, await all(one)]).toEqual([0, { a: note("1"), c: note("3") }]);
  });

  it("refuses the records of a newer frictiond", async () => {
    const [one, other] = await twoStates();
    await one.writeRecords({ ...NOTES, version: 2 }, [["a", note("1")]]);
    await expect(other.readRecords(NOTES)).rejects.toThrow("has format 2, and this frictiond knows only 1");
  });
}

describe("records in files", () => {
  recordsContract(async () => {
    const { state } = makeHome().paths;
    return [fileState(state), fileState(state)];
  });

  function inFolder() {
    const folder = makeHome().paths.state;
    return { state: fileState(folder), path: `${folder}/notes.jsonl` };
  }

  it("appends only the change, to a private file that stays in proportion to its records", async () => {
    const { state, path } = inFolder();
    const hundred = (text) => Array.from({ length: 100 }, (_, n) => [`${n}`, note(text.padEnd(1000))]);
    await state.writeRecords(NOTES, hundred(""));
    const before = statSync(path);
    await state.writeRecords(NOTES, [["7", note("short")]]);
    expect([statSync(path).ino, statSync(path).size - before.size, before.mode & 0o777]).toEqual([
      before.ino,
      48,
      0o600,
    ]);
    for (let round = 0; round < 20; round++) await state.writeRecords(NOTES, hundred(`${round}`));
    expect(statSync(path).size).toBeLessThan(4 * before.size);
    expect((await all(state))["99"].text.trim()).toBe("19");
  });

  it("reads a record that is longer than one read, and is cut inside its characters", async () => {
    const { state } = inFolder();
    const records = { a: note("1"), long: note("€".repeat(100_000)), z: note("2") };
    await state.writeRecords(NOTES, Object.entries(records));
    expect(await all(state)).toEqual(records);
  });

  it("carries on after a write that was cut short, and around bytes that are not JSON", async () => {
    const { state, path } = inFolder();
    await state.writeRecords(NOTES, Object.entries({ a: note("1"), b: note("2") }));
    writeFileSync(path, readFileSync(path, "utf8").replace('"key":"a"', "\0\0\0"));
    appendFileSync(path, '{"version":1,"key":"c","da');
    await state.writeRecords(NOTES, [["d", note("4")]]);
    expect(await all(state)).toEqual({ b: note("2"), d: note("4") });
  });
});

describeWithPostgres("records in PostgreSQL", (postgres) => {
  recordsContract(async () => {
    const url = await postgres.newDatabase();
    return [(await open(url)).state, (await open(url)).state];
  });
});
