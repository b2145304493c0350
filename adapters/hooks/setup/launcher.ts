import { HARNESS_NAMES } from "../harness.ts";

/** How a harness is to start us. */
export interface Launcher {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const quoted = (word: string) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** For a POSIX shell. */
export function shellLine({ command, args, env }: Launcher, ...more: string[]): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${quoted(value)}`);
  return [...assignments, ...[command, ...args, ...more].map(quoted)].join(" ");
}

/**
 * A version manager moves Node, and the packages installed with it, at each upgrade. The settings name this script
 * instead, which also keeps them the same for Codex, whose trust in a hook ends when its command changes.
 */
export const launcherScript = (node: string, script: string, nodeFolders: string[]): string => `#!/bin/sh
# Written by "friction setup". It finds Node and frictiond again after an upgrade has moved them.
node=${quoted(node)}
script=${quoted(script)}
[ -x "$node" ] && [ -f "$script" ] && exec "$node" "$script" "$@"
PATH="\${PATH:-/usr/bin}"${nodeFolders.map((folder) => `:${quoted(folder)}`).join("")}
[ -f "$script" ] && exec node "$script" "$@"
exec friction "$@"
`;

const WORD = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`;
const OUR_PROGRAM = /(^|[/\\])(friction(\.js)?|frictiond(@[^/]*)?)$/;
const OUR_HOOK = new RegExp(String.raw` hook (${HARNESS_NAMES.join("|")})\b`);
const unquoted = (word: string) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3");

/** Which of a command's words start us: the program, and the `node` or `npx` before it. */
export function launchIn(words: string[]): { start: number; end: number } | undefined {
  const verb = words.findIndex((word) => word === "hook" || word === "mcp");
  const at = words.findLastIndex(
    (word, index) => index < verb && OUR_PROGRAM.test(word) && words[index - 1] !== "--config",
  );
  if (at < 0) return undefined;
  const runner = words.findLastIndex((word, index) => index < at && !word.startsWith("-"));
  return { start: /(^|[/\\])(node(js|\.exe)?|npx)$/.test(words[runner] ?? "") ? runner : at, end: at + 1 };
}

/** The text on each side of the words that start us, if this is a command for our hook. */
function aroundLaunch(line: string): { before: string; after: string } | undefined {
  if (!OUR_HOOK.test(line)) return undefined;
  const words = [...line.matchAll(new RegExp(WORD, "g"))];
  const launch = launchIn(words.map(([word]) => unquoted(word)));
  const [first, last] = [words[launch?.start ?? -1], words[(launch?.end ?? 0) - 1]];
  return first && last && { before: line.slice(0, first.index), after: line.slice(last.index + last[0].length) };
}

export const isOurHook = (line: string): boolean => aroundLaunch(line) !== undefined;

const assignmentOf = (name: string) => new RegExp(`(?<=^|\\s)${name}=(${WORD})?\\s+`);

export const variableIn = (line: string, name: string): string => unquoted(assignmentOf(name).exec(line)?.[1] ?? "");

/** The command for our hook. What the user put around an earlier one stays, but for variables that are given anew. */
export function hookLine(launcher: Launcher, harness: string, earlier = ""): string {
  let { before, after } = aroundLaunch(earlier) ?? { before: "", after: ` hook ${harness}` };
  for (const [name, value] of Object.entries(launcher.env).reverse()) {
    const assignment = `${name}=${quoted(value)} `;
    before = assignmentOf(name).test(before)
      ? before.replace(assignmentOf(name), () => assignment)
      : before.replace(/^(.*(&&|;)\s+)?/, (leadUp) => leadUp + assignment);
  }
  return before + shellLine({ ...launcher, env: {} }) + after;
}
