import type { Step } from "./command-line.ts";
import { type CommandLine, readLine, textOfLine } from "./shell.ts";

/** A program, and the line of output that says what went wrong with it. */
interface Complaint {
  program: string;
  text: string;
}

/** Commands that prepare for the one that matters. */
const PREPARES = /^(echo|printf|export|set|unset|source|\.|mkdir|sleep|true|pwd|date)$/;

/** A name goes into a summary, so it may hold no folder, which would differ between repeats, and no prose. */
const nameOf = (path = "") => /(?:^|\/)([\w.+@-]{1,40})$/.exec(path.slice(-200))?.[1];

/** The program that a command line is about. */
export async function mainProgram(line: CommandLine): Promise<string | undefined> {
  const steps = await readLine(line);
  return nameOf((steps.find(({ program }) => !PREPARES.test(program)) ?? steps.at(-1))?.program);
}

/** A program that gives up says why last. */
const lastLines = (output: string) => output.slice(-2000).trimEnd().split("\n").slice(-12).reverse();

const NOT_FOUND =
  /command not found: (\S+)$|(?:^|: )['‘]?([^\s'’]+)['’]?: (?:(?:command )?not found|No such file or directory)$/;

/** The program that a shell, `env` or a script could not find. */
export function missingProgram(output: string): Complaint | undefined {
  for (const text of lastLines(output)) {
    const [, inZsh, inOthers] = NOT_FOUND.exec(text.trimEnd()) ?? [];
    const program = nameOf(inZsh ?? inOthers);
    if (program) return { program, text };
  }
  return undefined;
}

/** Programs that sign in to a service, each with the arguments under which its output is its own and not a test's. */
const CLIENTS: [programs: RegExp, args: RegExp][] = [
  [/^(aws|gcloud|gsutil|bq|az|doctl|vercel|netlify|heroku|fly(ctl)?|wrangler|firebase|pulumi|vault|twine)$/, /(?:)/],
  [/^(psql|mysql|scp|sftp|rsync)$/, /(?:)/],
  [/^(gh|glab|kubectl|oc|helm|terraform|tofu|ssh)$/, /^(?!(.* )?(exec|(py)?test|--log(-failed)?)( |$))/],
  [/^(git|docker|podman)$/, /^(-\S+ \S+ )*(push|pull|fetch|clone|ls-remote|login)\b/],
  [/^(p?npm|yarn|cargo|pip3?)$/, /^(publish|whoami|install|ci|add|view)\b/],
];

const DENIED =
  /ExpiredToken|InvalidClientTokenId|Unable to locate credentials|(token|session|credentials?) (has |have |is )?expired|Bad credentials|Authentication (failed|required)|could not read Username|Permission denied \(publickey|\b(gh|gcloud|glab) auth login|\b(az|aws sso) login|must be logged in|not (logged in|authenticated)|HTTP 401|401:? Unauthorized|\bE(401|NEEDAUTH)\b|no basic auth credentials|Access denied for user/i;

const isClient = ({ program, args }: Step) =>
  CLIENTS.some(([programs, pattern]) => programs.test(program) && pattern.test(args.join(" ")));

/** A service's refusal of a credential. If the line also runs something else, such as tests, that may have printed it. */
export async function deniedLine(line: CommandLine, output: string): Promise<Complaint | undefined> {
  // Words that are in the command, as in a commit's message, are only being echoed.
  const text = DENIED.test(textOfLine(line)) ? undefined : lastLines(output).find((text) => DENIED.test(text));
  if (!text) return undefined;
  const steps = await readLine(line);
  const others = steps.filter((step) => !isClient(step) && !PREPARES.test(step.program));
  const onlyCommits = others.every(
    ({ program, args }) => program === "git" && /^(add|commit|tag)$/.test(args[0] ?? ""),
  );
  const program = steps.find(isClient)?.program;
  return program && onlyCommits ? { program, text } : undefined;
}
