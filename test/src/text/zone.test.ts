import fc from "fast-check";
import { expect, test } from "vitest";
import { inZone, typedDate } from "../../../src/text/zone.ts";

const start = (text, zone) => new Date(inZone(typedDate(text).time, zone)).toISOString().slice(0, 16);

test.each([
  ["2026-03-01", "Asia/Kolkata", "2026-02-28T18:30"],
  ["2026-03-08 12:00", "America/New_York", "2026-03-08T16:00"],
  ["2026-11-01 01:30", "America/New_York", "2026-11-01T05:30"],
  // Midnight is skipped there, so the day starts at one.
  ["2026-09-06", "America/Santiago", "2026-09-06T04:00"],
])("%s in %s", (text, zone, expected) => expect(start(text, zone)).toBe(expected));

test("a date is taken exactly if the calendar has it, and starts where the day before ends", () => {
  const zones = fc.constantFrom("Pacific/Auckland", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe");
  const [years, months, days] = [
    fc.integer({ min: 2000, max: 2040 }),
    fc.integer({ min: 1, max: 12 }),
    fc.integer({ min: 1, max: 31 }),
  ];
  const property = fc.property(years, months, days, zones, (year, month, day, timeZone) => {
    const text = [year, month, day].map((part) => String(part).padStart(2, "0")).join("-");
    const date = typedDate(text);
    expect(date !== undefined).toBe(day <= new Date(year, month, 0).getDate());
    if (!date) return;
    const dayAt = (time) => new Date(time).toLocaleDateString("sv", { timeZone });
    const first = inZone(date.time, timeZone);
    expect([dayAt(first), dayAt(first - 1) < text]).toEqual([text, true]);
  });
  fc.assert(property, { seed: 18 });
});
