import type { Kind, Owner, Severity } from "../ledger/entry.ts";
import { deniedLine, mainProgram, missingProgram } from "./failed-command.ts";
import { commandIn } from "./shell.ts";
import { type Call, isFileTool, isShell, type Toolset } from "./toolset.ts";

/** What went wrong in a tool call. Its type is the same each time that it happens, and its text is not. */
export interface Failure {
  type: string;
  text: string;
  kind: Kind;
  severity: Severity;
  owner?: Owner;
}

const CONTROL_FLOW =
  /^((Graph|Node)?Interrupt|Graph(BubbleUp|Delegate|Drained)|ParentCommand|(Abort|Cancell?ed)Error)$/;

/** Nothing for a pause, a hand-over or a cancellation. */
export function thrownFailure(error: unknown): Failure | undefined {
  // A subclass that sets no `name` is still a different error.
  const name = error instanceof Error ? (error.name === "Error" ? error.constructor.name : error.name) : "";
  if (CONTROL_FLOW.test(name)) return undefined;
  const text = error instanceof Error ? error.message : String(error);
  return { type: name || "Error", text, kind: "harness", severity: "major" };
}

export const badArguments = (text: string): Failure => ({
  type: "InvalidArguments",
  text,
  kind: "model",
  severity: "minor",
});

const STOPPED =
  /\b(interrupted|cancell?ed|aborted|rejected|denied) by (the )?user|\buser (doesn't want|rejected|denied|declined|cancell?ed)|operation (was )?(aborted|cancell?ed)|execution (aborted|denied|blocked)|^(AbortError|Cancell?ed:|Sibling tool call)|(requires|waiting for) (approval|confirmation)|requested permissions? to|^Permission to use|rule which prevents you/i;

/** Whether a person, a rule or the harness ended the call on purpose. */
export const wasStopped = ({ error }: Call): boolean =>
  error !== undefined && error.exitCode === undefined && STOPPED.test(gistOf(openingOf(error.text)));

/** A bare number may be an issue's or a line's, so a status counts only where the words say that it is one. */
const status = (codes: string) =>
  `(^|\\(|\\b(http|status|code|error|returned|responded( with)?|response|received|got|failed( with)?)\\W{1,6})(${codes})\\b`;
const anyOf = (...patterns: (RegExp | string)[]) =>
  new RegExp(patterns.map((pattern) => (typeof pattern === "string" ? pattern : pattern.source)).join("|"), "i");

/** The first that fits names the error. */
const TYPES = Object.entries({
  StringNotFound: /string to replace|no occurrence|0 occurrences|not find oldString|find expected lines/i,
  AmbiguousMatch: /found (\d+|multiple) matches|occurrence mismatch|expected \d+ occurrences?/i,
  FileNotRead: /has not been read|modified since/i,
  UnknownTool: /no such tool|un(available|known) tool|^tool +not found|^unsupported (custom tool )?call/i,
  InvalidArguments: anyOf(
    /InputValidationError|^params\b|required property|parse function arguments/,
    /(invalid|unknown|unexpected|unrecogni[sz]ed|unsupported|missing) (tool |required )?(param|argument|input|option)/,
  ),
  TimeoutError: anyOf(
    /timed[ -]?out|deadline exceeded|time-?out ?(error|exception)|^(\w*error\W+)?time-?out\W*$/,
    /time-?out\W+(of|after|exceeded|expired|reached|occurred|while|waiting|\d+ ?ms exceeded)\b|exceed(ed|ing) (the |its )?timeout/,
    /(request|gateway|connect(ion)?|read|socket|operation|handshake|due to( \w+)?) time-?out/,
    status("408|504"),
  ),
  AuthenticationError: anyOf(
    /unauthori[sz]ed|unauthenticated|not (authenticated|authed|logged in|signed in)|(invalid|missing) auth\b/,
    /auth(entication)?\W{0,2}(is |has )?(failed|failure|required|error|expired)|(requires|invalid|missing) authentication|to (re-?)?authenticate/,
    /(bad|invalid|expired|missing|revoked|incorrect) ?(api.?key|(access |auth |bearer )?token|credential|grant)/,
    /(token|session|credentials?|login|api.?key) ?(has |have |is |was )?(been )?(expired|revoked)|login required/,
    status("401"),
  ),
  FileNotFound: /ENOENT|no such file|\b(file|path|directory) (does not exist|not found)/i,
  WrongFileType: /EISDIR|ENOTDIR|is (a )?directory|not a directory/i,
  OutsideWorkspace: /not in workspace/i,
  PermissionDenied: anyOf(/EACCES|EPERM|permission denied|forbidden/, status("403")),
  TooLarge: /too (large|long|big)|exceeds (the )?max/i,
  RateLimited: anyOf(/rate.?limit|too many requests/, status("429")),
  NotFound: anyOf(/not found|does not exist/, status("404")),
  ConnectionError: /ECONN|ENOTFOUND|EAI.AGAIN|connection|fetch failed|socket hang up/i,
  ServerError: anyOf(/internal server error|bad gateway|service unavailable/, status("50[0-3]")),
});
const MAJOR = ["TimeoutError", "AuthenticationError"];
const WRONG_CALL = ["UnknownTool", "InvalidArguments"];
const WRONG_PATH = ["FileNotFound", "WrongFileType", "OutsideWorkspace"];
const COMMAND_NOT_FOUND = 127;
/** `make` exits 2 whatever went wrong, and gives its recipe's exit code last. */
const MAKE_NOT_FOUND = /\nmake: \*\*\* .* Error 127\s*$/;

/**
 * What a harness's report of a call comes to. Its text is only the line that names the error, since the rest may be a
 * file's contents. Nothing for a command that ran and failed, such as a red test.
 */
export async function reportedFailure(call: Call, toolset: Toolset): Promise<Failure | undefined> {
  const { tool, args, error } = call;
  if (!error || wasStopped(call)) return undefined;
  const failure = (type: string, text: string, program?: string): Failure => ({
    type: program ? `${type}: ${program}` : type,
    text,
    kind: WRONG_CALL.includes(type) || (WRONG_PATH.includes(type) && isFileTool(tool, toolset)) ? "model" : "harness",
    severity: MAJOR.includes(type) ? "major" : "minor",
    owner: type === "AuthenticationError" ? "operator" : undefined,
  });

  const line = isShell(tool, toolset) ? commandIn(args) : undefined;
  if (line !== undefined && (error.exitCode === COMMAND_NOT_FOUND || MAKE_NOT_FOUND.test(error.text.slice(-200)))) {
    const missing = missingProgram(error.text);
    return failure("CommandNotFound", missing?.text ?? "Exit code 127", missing?.program ?? (await mainProgram(line)));
  }
  if (line !== undefined && error.exitCode !== undefined) {
    const denied = await deniedLine(line, error.text);
    return denied && failure("AuthenticationError", denied.text, denied.program);
  }
  const opening = openingOf(error.text);
  const gist = gistOf(`${opening} ${error.code ?? ""}`);
  const type = TYPES.find(([, pattern]) => pattern.test(gist))?.[0] ?? /\b[A-Z][A-Za-z]{1,40}Error\b/.exec(gist)?.[0];
  return failure(type ?? "Error", opening, line && type === "TimeoutError" ? await mainProgram(line) : undefined);
}

/** An error's first line, or the start of it if it is JSON. */
function openingOf(text: string): string {
  const start = text.trimStart().slice(0, 500);
  return start.startsWith("{") ? start : (start.split(/(?<!:)\n/)[0] as string);
}

/** The error's own words, less the paths and quotations, in which `timeout.ts` means nothing. */
function gistOf(opening: string): string {
  return opening
    .replace(/\{.*/s, (json) => json.replace(/[{}",]/g, " "))
    .replace(/\bHTTP\/[\d.]+/, "HTTP")
    .replace(/(?<=^|[\s(])(['"`]).*?\1/g, "")
    .split(/\s+/)
    .filter((word) => !/[/\\]|\w\.\w/.test(word))
    .join(" ")
    .replaceAll("_", " ")
    .trim();
}
