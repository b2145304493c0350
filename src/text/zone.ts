import { DAY, NO_TIME, parseTime } from "./time.ts";

/** The zone of this process. */
export const localZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function isZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}

const TYPED = /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ]\d\d?:\d\d(?::[0-5]\d(?:[.,]\d+)?)?)?(.*)$/i;

/** Reads a date that someone typed. Unlike a ledger's, it must be on the calendar. Without an offset, it needs a zone. */
export function typedDate(text: string): { time: number; needsZone: boolean } | undefined {
  const [, year, month, day, offset] = TYPED.exec(text) ?? [];
  const time = parseTime(text);
  const isReal = !day || new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() === Number(day);
  return time !== NO_TIME && isReal ? { time, needsZone: offset === "" } : undefined;
}

/** When the clocks of a zone first show what UTC's show at `time`. A time that they skip gives the one after the gap. */
export function inZone(time: number, zone: string): number {
  const clocks = new Intl.DateTimeFormat("sv", { timeZone: zone, dateStyle: "short", timeStyle: "medium" });
  const offsetAt = (instant: number) => parseTime(clocks.format(instant)) - Math.floor(instant / 1000) * 1000;
  const [before, after] = [offsetAt(Math.max(time - DAY, DAY)), offsetAt(time + DAY)];
  const holds = (offset: number) => offsetAt(time - offset) === offset;
  return time - (holds(before) || !holds(after) ? before : after);
}
