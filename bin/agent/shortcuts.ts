import { VENT_TYPES, type VentType } from "../../src/capture/vent-types.ts";
import { pathsFrom } from "../../src/config/paths.ts";
import { OWNERS } from "../../src/ledger/entry.ts";

/** Runs `hook` or `vent`. Returns no exit code for what is left to the command-line parser: help, mistakes, other verbs. */
export async function shortcut([verb, ...args]: string[], env: NodeJS.ProcessEnv): Promise<number | undefined> {
  if ((verb !== "hook" && verb !== "vent") || args.includes("--help") || args.includes("-h")) return undefined;
  const { words, flags } = split(args);
  const { config, "resolution-owner": ownerName, type, wait, ...unknown } = flags;
  const invocation = { env, paths: pathsFrom(env, config) };
  // The parser's exit code for wrong usage is the one with which a hook blocks its agent.
  if (verb === "hook") return (await import("./hook.ts")).hook(invocation, words[0]);

  const owner = OWNERS.find((name) => name === ownerName);
  const waitMs = wait === undefined ? undefined : (await import("../../src/text/time.ts")).parseDuration(wait);
  const isUnderstood =
    (wait === undefined || !!waitMs) &&
    Object.keys(unknown).length === 0 &&
    owner === ownerName &&
    (type === undefined || Object.hasOwn(VENT_TYPES, type));
  if (!isUnderstood) return undefined;
  return (await import("./vent.ts")).vent(
    invocation,
    { message: words.join(" "), owner, type: type as VentType },
    waitMs,
  );
}

/** As in Python's argparse, a word with a space in it is no flag: a vent may start with `--force is ignored`. */
function split(args: string[]): { words: string[]; flags: Record<string, string> } {
  const words: string[] = [];
  const flags: Record<string, string> = {};
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    if (arg === "--") return { words: [...words, ...args.slice(at + 1)], flags };
    const [, name, value] = /^--(config)=(.*)$/.exec(arg) ?? /^--?([a-z][\w-]*)(?:=(\S*))?$/i.exec(arg) ?? [];
    if (name === undefined) words.push(arg);
    // Its duration may be left out, and then the next word is the message.
    else if (name === "wait" && value === undefined)
      flags.wait = /^\d+[a-z]*$/i.test(args[at + 1] ?? "") ? (args[++at] as string) : "30m";
    else flags[name] = value ?? args[++at] ?? "";
  }
  return { words, flags };
}
