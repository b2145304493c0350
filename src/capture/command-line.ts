import { type AndOr, type CommandNode, type PipelineNode, parse, type Redirection } from "unbash";

/** A program that a command line runs, once wrappers such as `sudo` are taken off. */
export interface Step {
  /** Its name, or its path if that is relative. It is "" for a loop, a test or the like. */
  program: string;
  args: string[];
  redirects: readonly Redirection[];
  /** The programs that its output is piped through. */
  pipedTo: string[];
}

const UNKNOWN: Step = { program: "", args: [], redirects: [], pipedTo: [] };
const DEEPEST_SHELL = 4;
const MOST_STEPS = 50;
const SHELLS = ["sh", "bash", "zsh", "dash"];

/** Programs that run the rest of their line: their flags that take the next word, and those with which they don't. */
const WRAPPERS = new Map<string, { takesValue?: RegExp; runsNothing?: RegExp }>([
  [
    "sudo",
    {
      takesValue: /^-[AbEHiknPSs]*[ugCDUphrtTR]$|^--(user|group|chdir|chroot|host|prompt|role|type|close-from)$/,
      runsNothing: /^-[elvVK]$|^--(edit|list|validate)$/,
    },
  ],
  ["env", { takesValue: /^-[iv]*[uCP]$|^--(unset|chdir)$/, runsNothing: /^-S|^--split-string/ }],
  ["time", { takesValue: /^-[fo]$|^--(format|output)$/ }],
  ["nice", { takesValue: /^-n$|^--adjustment$/ }],
  ["timeout", { takesValue: /^-[ks]$|^--(kill-after|signal)$/ }],
  ["nohup", {}],
  ["command", { runsNothing: /^-p?[vV]/ }],
]);

/** The head of each pipeline, in order, less `cd` and assignments. A list is one program's arguments. */
export function stepsOf(line: string | string[], depth = 0): Step[] {
  if (typeof line !== "string") return unwrap(line, depth);
  const { commands, errors } = parse(line);
  if (errors?.length) return [];
  return commands
    .flatMap(({ command }) => chainOf(command))
    .flatMap((node) => {
      const [head, ...rest] = node.type === "Pipeline" ? node.commands : [node];
      const pipedTo = rest
        .flatMap((next) => stepsIn(next, depth))
        .slice(0, MOST_STEPS)
        .map(({ program }) => program);
      return stepsIn(head, depth).map((step) => ({ ...step, pipedTo: [...step.pipedTo, ...pipedTo] }));
    })
    .slice(0, MOST_STEPS);
}

/** The pipelines of a chain, up to an `||`: what follows that runs only on a failure. */
function chainOf(statement: PipelineNode | AndOr): readonly PipelineNode[] {
  if (statement.type !== "AndOr") return [statement];
  const fallback = statement.operators.indexOf("||");
  return statement.commands.slice(0, fallback < 0 ? undefined : fallback + 1);
}

function stepsIn(node: CommandNode | undefined, depth: number): Step[] {
  if (node?.type !== "Command") return [UNKNOWN];
  const name = node.name?.value;
  if (name === undefined || name === "cd" || name === "pushd") return [];
  const words = node.args.map((word) => (word.type === "Word" ? word.value : word.text));
  return unwrap([name, ...words], depth).map((step) => ({
    ...step,
    redirects: [...node.redirects, ...step.redirects],
  }));
}

function unwrap(words: string[], depth: number): Step[] {
  for (let at = 0; at < words.length; ) {
    const word = words[at++] as string;
    const program = word.slice(word.lastIndexOf("/") + 1);
    const wrapper = WRAPPERS.get(program);
    if (wrapper) {
      while (/^(-|[A-Za-z_]\w*=)/.test(words[at] ?? "")) {
        const flag = words[at++] as string;
        if (wrapper.runsNothing?.test(flag)) return [UNKNOWN];
        if (wrapper.takesValue?.test(flag)) at++;
      }
      // The duration comes before the program.
      if (program === "timeout") at++;
    } else if (program === "mise" && (words[at] === "exec" || words[at] === "x")) {
      at = words.indexOf("--", at) + 1;
      if (at === 0) break;
    } else {
      const script = SHELLS.includes(program) && depth < DEEPEST_SHELL ? inlineScript(words.slice(at)) : undefined;
      if (script !== undefined) return stepsOf(script, depth + 1);
      // `./scripts/find` is the project's own program, whatever it is called.
      return [{ ...UNKNOWN, program: /^[/~$]/.test(word) ? program : word, args: words.slice(at) }];
    }
  }
  return [UNKNOWN];
}

/** The text after `-c`, `-lc` or `-euo pipefail -c`. */
function inlineScript(args: string[]): string | undefined {
  let isInline = false;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    if (!arg.startsWith("-")) return isInline ? arg : undefined;
    if (arg.startsWith("--")) continue;
    isInline ||= arg.includes("c");
    if (arg.endsWith("o")) at++;
  }
  return undefined;
}
