import { attempt } from "../errors.ts";
import type { Report } from "../ledger/compose.ts";
import { hashText } from "../ledger/hash.ts";
import { mainProgram } from "./failed-command.ts";
import { commandIn } from "./shell.ts";
import { type Call, isShell, type Toolset } from "./toolset.ts";

/** The calls that have failed since the last edit, as hashes: the call, its error, and the ids of its tries. */
export type Tries = [call: number, error: number, ids: string[]][];

const LOOP = 3;
const MOST_CALLS = 20;

export const LOOP_NOTICE =
  "You are looping: the same call has failed the same way three times, with no edit between. Change something or take another route, and vent if you are stuck.";

/** Notes a failed call. `isLoop` is true for its third try alone, so that a loop is reported once. */
export function countTry(before: Tries, call: Call, toolset: Toolset): { tries: Tries; isLoop: boolean } {
  // A model rewords a command's description, and times and process ids differ between runs.
  const key = hashText(call.tool + jsonOf(isShell(call.tool, toolset) ? commandIn(call.args) : call.args));
  const error = hashText(`${call.error?.exitCode}${call.error?.text.slice(-4000).replace(/\d+/g, "").slice(-1000)}`);
  const ids = before.find((tried) => tried[0] === key && tried[1] === error)?.[2] ?? [];
  if (ids.length >= LOOP || (call.id !== "" && ids.includes(call.id))) return { tries: before, isLoop: false };
  const others = before.filter(([other]) => other !== key).slice(1 - MOST_CALLS);
  return { tries: [...others, [key, error, [...ids, call.id]]], isLoop: ids.length + 1 === LOOP };
}

/** Arguments that are nested too deeply to compare must not cost the call its entry. */
const jsonOf = (args: unknown): string => attempt(() => JSON.stringify(args)) ?? "";

export async function loopReport({ tool, args }: Call, toolset: Toolset): Promise<Report> {
  const program = isShell(tool, toolset) ? await mainProgram(commandIn(args)) : undefined;
  return {
    summary: `looped on tool '${tool}', failing the same way three times${program ? `: ${program}` : ""}`,
    kind: "model",
  };
}
