import { PLACE_ROWS, type PlaceOnLine } from "../ledger/place.ts";
import { clip, oneLine } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import { firstOf } from "./rank.ts";
import type { Signal } from "./signal.ts";
import { compareAge, counted } from "./tally.ts";
import type { View } from "./view.ts";

/** The values that each field takes among some entries, masked, those of the newest entries first. */
export type Places = Record<keyof PlaceOnLine, string[]>;

/** Most of these fields are not kept in memory, so only this many entries are read for them. */
const NEWEST_READ = 100;
const LONGEST_VALUE = 300;

/** Where these signals happened. */
export async function placesOf(view: View, signals: readonly Signal[]): Promise<Places> {
  const lines = await view.read(firstOf(signals.flatMap(counted), NEWEST_READ, (a, b) => compareAge(b, a)));
  const places = PLACE_ROWS.map(({ name, key }) => {
    const values = new Set(lines.flatMap(({ entry }) => entry[name]));
    const told = [...values].filter((value) => value !== "" && value !== "unknown");
    return [key, told.map((value) => clip(oneLine(mask(value)), LONGEST_VALUE))];
  });
  return Object.fromEntries(places);
}
