import type { Paths } from "../src/config/paths.ts";

/** What every subcommand is given. */
export interface Invocation {
  env: NodeJS.ProcessEnv;
  paths: Paths;
}

export const EXIT = { done: 0, failed: 1, usage: 2 } as const;

/** Makes a subcommand's action, which sets the exit code to what `run` returns. */
export type Act = <Args extends unknown[]>(
  run: (invocation: Invocation, ...args: Args) => Promise<number>,
) => (...args: Args) => Promise<void>;

/** Arguments as command text. The shell has taken the quotes off `agent:"code reviewer"`, so they are put back. */
export function sentence(words: readonly string[]): string {
  return words.map((word) => word.replace(/^(agent|when):([^"]*\s[^"]*)$/, '$1:"$2"')).join(" ");
}

/**
 * A reply or a hint often names an option, as in `reply <id> run it with -y`, so all that follows its id is text. Only
 * after text that is one argument, as a script gives it, can options of ours follow.
 */
export function withTextKept(args: string[]): string[] {
  const isOurs = (at: number) =>
    /^(--json|--config(=.*)?|--yes|-y)$/.test(args[at] ?? "") || args[at - 1] === "--config";
  const [verb = -1, id, ...text] = [...args.keys()].filter((at) => !isOurs(at));
  if (!["reply", "hint"].includes(args[verb] ?? "") || id === undefined || args.includes("--")) return args;
  const isOneArgument = text.filter((at) => !args[at]?.startsWith("when:")).length <= 1;
  const start = text[0] ?? args.length;
  if (isOneArgument && ["--help", "-h"].includes(args[start] ?? "")) return args;
  const isText = (_: string, at: number) => (isOneArgument ? text.includes(at) : at >= start);
  return [...args.filter((arg, at) => !isText(arg, at)), "--", ...args.filter(isText)];
}
