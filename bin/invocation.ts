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
