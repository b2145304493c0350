import { appendFileSync } from "node:fs";
import { COMMANDS } from "../commands/table.ts";
import { timed, type VerbTimes } from "./measure.ts";
import type { Server } from "./server.ts";
import { newLine, type Site, unseenReports } from "./site.ts";

/** What is typed, in an order in which each succeeds. ONE and TWO stand for ids. A verb not listed is typed bare. */
const TYPED = [
  "",
  "list timeout",
  "show ONE",
  "assign ONE ada",
  "unassign ONE",
  "reply ONE We are looking into it.",
  "hint ONE Set the variable that the README names.",
  "hints",
  "unhint ONE",
  "mute ONE",
  "unmute ONE",
  "merge ONE TWO",
  "title tONE One cause",
  "split TWO",
  "file ONE",
  "resolve ONE",
  "reopen ONE",
  "undo",
  "digest 365d",
];

const verbOf = (text: string) => text.split(" ")[0] || "/friction";
const EVERY_VERB = [...TYPED, ...COMMANDS.map(({ name }) => name).filter((name) => !TYPED.map(verbOf).includes(name))];

/** Returns the function that times every verb through one interface, on signals that no other call has used. */
export async function verbTimer(site: Site, { api }: Server) {
  const { items } = JSON.parse(await api.call("/api/friction?limit=20"));
  const ids: string[] = items.map(({ id }: { id: string }) => id);
  const unseen = unseenReports(10 * EVERY_VERB.length);
  return async (through: string, run: (text: string) => unknown): Promise<VerbTimes> => {
    const [one = "", two = ""] = ids.splice(-2);
    const times = new Map<string, number>();
    for (const text of EVERY_VERB) {
      // A new signal comes before each, so that no answer is from a cache.
      appendFileSync(site.ledger, newLine(unseen.pop() as string));
      times.set(verbOf(text), await timed(() => run(text.replace("ONE", one).replace("TWO", two))));
    }
    return { through, times };
  };
}
