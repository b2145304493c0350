import { someOf } from "../text/words.ts";

/**
 * The fields that say where an entry happened. A new one takes a row here, a line in parse.ts and a row in
 * docs/ledger.md. Recording, exports, the API, `show`, the console and issue drafts all go by this table.
 */
export const PLACE_FIELDS = {
  /** The path of the repository's main checkout, which its worktrees share. */
  repo: { key: "repo", label: "Repository" },
  branch: { key: "branch", label: "Branch" },
  workspace: { key: "workspace", label: "" },
  tags: { key: "tags", label: "Tags", isList: true },
  harness: { key: "harness", label: "Harness" },
  sessionId: { key: "session_id", label: "Sessions" },
  /** For an entry of another tool's log, its file and line, as `path:line`. */
  loggedIn: { key: "logged_in", label: "Logged in" },
} as const;

type Fields = typeof PLACE_FIELDS;
type ValueOf<Name extends keyof Fields> = Fields[Name] extends { isList: true } ? readonly string[] : string;

/** Absent text is "". */
export type Place = { [Name in keyof Fields]: ValueOf<Name> };
/** The same, under the names on a line. */
export type PlaceOnLine = { [Name in keyof Fields as Fields[Name]["key"]]: ValueOf<Name> };

export const PLACE_ROWS = Object.entries(PLACE_FIELDS).map(([name, row]) => ({
  name: name as keyof Place,
  isList: false,
  ...row,
}));

/** Every field under its name on a line, with each text passed through `shown`. */
export function placeOnLine(place: Place, shown: (text: string) => string): PlaceOnLine {
  const fields = PLACE_ROWS.map(({ name, key }) => {
    const value = place[name];
    return [key, typeof value === "string" ? shown(value) : value?.map(shown)];
  });
  return Object.fromEntries(fields);
}

/** For writing a line: only the fields that say something. */
export function placeToWrite(place: Partial<Place>, shown: (text: string) => string): Partial<PlaceOnLine> {
  return Object.fromEntries(Object.entries(placeOnLine(place as Place, shown)).filter(([, value]) => value?.length));
}

const NO_TAGS: readonly string[] = [];
const MOST_TAGS = 20;

/** A list, or text with commas between. */
export function tagsOf(value: unknown): readonly string[] {
  if (!value) return NO_TAGS;
  const texts = [value].flat().flatMap((tag) => (typeof tag === "string" ? tag.split(",", MOST_TAGS) : []));
  return [...new Set(texts.map((tag) => tag.trim()).filter(Boolean))].slice(0, MOST_TAGS);
}

/** Each field that has a label and values, as one line of text. */
export function placeFacts(places: Record<keyof PlaceOnLine, string[]>): Record<string, string> {
  const shown = PLACE_ROWS.filter(({ key, label }) => label !== "" && places[key].length > 0);
  return Object.fromEntries(shown.map(({ key, label, isList }) => [label, someOf(places[key], isList ? 10 : 3)]));
}
