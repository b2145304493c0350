import type { Step } from "./command-line.ts";
import type { Job } from "./toolset.ts";

const LONGEST_COMMAND = 256 * 1024;
/** The parser reads the rest of the line again for each nested substitution and each heredoc. */
const MOST_OPENINGS = 500;

/** Programs that only trim or search text, so that what is piped into them is still just being looked at. */
const FILTERS = /^([ef]?grep|rg|head|tail|less|more|cat|nl|sed|awk|wc|sort|uniq|cut|tr)$/;
const onlyShows = (step: Step) => step.pipedTo.every((program) => FILTERS.test(program)) && !writesFile(step);
const has = ({ args }: Step, flag: RegExp) => args.some((arg) => flag.test(arg));

/** The first row that fits decides. */
const STAND_INS: { programs: string[]; job: Job; when(step: Step): boolean }[] = [
  { programs: ["cat", "echo", "printf"], job: "write_file", when: writesFile },
  {
    programs: ["cat", "head", "tail", "less", "more"],
    job: "read_file",
    when: (step) => onlyShows(step) && !readsInlineText(step) && !has(step, /^(-\w*[fF]|--follow|\+F)/),
  },
  { programs: ["grep", "egrep", "fgrep", "rg", "ag", "ack"], job: "search_files", when: onlyShows },
  { programs: ["ls", "tree"], job: "list_dir", when: onlyShows },
  {
    programs: ["find", "fd"],
    job: "find_files",
    when: (step) => onlyShows(step) && !has(step, /^(-delete$|--?exec|-[xX]$)/),
  },
  { programs: ["sed"], job: "edit_file", when: (step) => has(step, /^(-[Enrsuz]*i|--in-place)/) },
  { programs: ["awk", "gawk"], job: "edit_file", when: ({ args }) => args.some(loadsInPlace) },
  { programs: ["tee"], job: "write_file", when: () => true },
];

/** Most command lines name none of the programs, and so never load the parser. */
const MENTIONS_ONE = new RegExp(`\\b(${STAND_INS.flatMap(({ programs }) => programs).join("|")})\\b`);

export type CommandLine = string | string[];

export const textOfLine = (line: CommandLine): string => (typeof line === "string" ? line : line.join(" "));

/** The command line in a shell tool's arguments. */
export function commandIn(args: unknown): CommandLine {
  const { command, cmd, script } = Object(args) as Record<string, unknown>;
  const given = [command, cmd, script].find(
    (value): value is CommandLine =>
      (typeof value === "string" || (Array.isArray(value) && value.every((word) => typeof word === "string"))) &&
      value.length > 0,
  );
  return (Array.isArray(given) && given.length === 1 ? given[0] : given) ?? "";
}

/** What a command line runs; nothing if it doesn't parse or is too large to try. */
export async function readLine(line: CommandLine): Promise<Step[]> {
  const text = textOfLine(line);
  if (text.length > LONGEST_COMMAND) return [];
  if (text.split(/\$\(|<</, MOST_OPENINGS + 2).length > MOST_OPENINGS + 1) return [];
  parser ??= import("./command-line.ts");
  return (await parser).stepsOf(line);
}

let parser: Promise<typeof import("./command-line.ts")> | undefined;

/** The program that a command line starts with and the job that it does, if an agent's own tool could do that job. */
export async function classifyShell(line: CommandLine): Promise<{ program: string; job: Job } | undefined> {
  const [step] = MENTIONS_ONE.test(textOfLine(line)) ? await readLine(line) : [];
  if (!step || step.args[0] === "--version" || step.args[0] === "--help") return undefined;
  const row = STAND_INS.find(({ programs, when }) => programs.includes(step.program) && when(step));
  return row && { program: step.program, job: row.job };
}

function writesFile({ redirects }: Step): boolean {
  const last = redirects.findLast(
    ({ operator, descriptor }) =>
      /^&?>/.test(operator) && (!descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1)),
  );
  return last?.type === "Redirect" && last.operator !== ">&" && !/^(\/dev\/|>\(|$)/.test(last.target?.value ?? "");
}

/** `cat <<EOF` reads no file. */
function readsInlineText({ args, redirects }: Step): boolean {
  return args.every((arg) => arg.startsWith("-")) && redirects.some(({ type }) => type !== "Redirect");
}

function loadsInPlace(arg: string, at: number, args: string[]): boolean {
  return /^(-i|--include=?)inplace$/.test(arg === "inplace" ? `${args[at - 1]}${arg}` : arg);
}
