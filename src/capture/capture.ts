import type { FrictionSettings } from "../config/schema.ts";
import type { Report } from "../ledger/compose.ts";
import { type Reach, reachOf, reachReport } from "./escape-hatch.ts";
import type { Tries } from "./loops.ts";
import { commandIn, textOfLine } from "./shell.ts";
import { type Call, isFileTool, isShell, ourToolIn, type Toolset } from "./toolset.ts";

/** What is known of the run that made a call. A hook keeps it in the state folder, and `scan` in memory. */
export interface Run {
  sessionId?: string;
  toolset: Toolset;
  settings(): Promise<FrictionSettings>;
  hasUsed(tool: string): Promise<boolean>;
  noteUse(tool: string): Promise<void>;
  reviseTries(change: (tries: Tries) => Tries): Promise<void>;
  forgetTries(): Promise<void>;
}

export interface Captured {
  reports: Report[];
  isLoop: boolean;
}

const NOTHING: Captured = { reports: [], isLoop: false };

/** The entries that a call comes to. Most calls come to none, and load none of the code for the others. */
export async function capture(call: Call, run: Run): Promise<Captured> {
  const { tool, error } = call;
  const { toolset } = run;
  if (tool === "" || ourToolIn(tool)) return NOTHING;
  const reach = await reachOf(call, toolset);
  if (!error && isEdit(call, reach, toolset)) await run.forgetTries();
  if (!error && isFileTool(tool, toolset) && !toolset.always.includes(tool)) await run.noteUse(tool);
  if (!error && !reach) return NOTHING;

  judges ??= loadJudges();
  const { wasStopped, reportedFailure, countTry, loopReport, capturedReports } = await judges;
  const settings = await run.settings();
  if (!settings.enabled || wasStopped(call)) return NOTHING;

  const present = [...toolset.always];
  for (const better of reach?.type === "shell" ? reach.betterTools : []) {
    if (!present.includes(better) && (await run.hasUsed(better))) present.push(better);
  }
  const reached = reach && reachReport(tool, reach, settings, present);
  const failure = await reportedFailure(call, toolset);
  const reports = reached || failure ? capturedReports(call, reached, failure) : [];

  let isLoop = false;
  if (error) {
    await run.reviseTries((before) => {
      const counted = countTry(before, call, toolset);
      isLoop = counted.isLoop;
      return counted.tries;
    });
  }
  if (isLoop) reports.push(...capturedReports(call, await loopReport(call, toolset)));
  if (reports.length === 0) return NOTHING;
  // A red test comes to no entry, and need not wait for node:crypto to load.
  digesting ??= import("../text/digest.ts");
  const { digest } = await digesting;
  // A hook and a scan give one call's entry the same id.
  for (const report of reports) report.id = call.id ? digest(run.sessionId ?? "", call.id, report.summary) : undefined;
  return { reports, isLoop };
}

let digesting: Promise<typeof import("../text/digest.ts")> | undefined;
let judges: ReturnType<typeof loadJudges> | undefined;

const loadJudges = async () => ({
  ...(await import("./failure.ts")),
  ...(await import("./loops.ts")),
  ...(await import("./captured.ts")),
});

/** Commands that change what a retry would meet, as an install, a checkout or a formatter does. */
const CHANGES =
  /(^|[;&|(]\s*|sudo )(mv|cp|rm|ln|mkdir|touch|chmod|patch) |\bgit (checkout|switch|restore|reset|stash|apply|pull|merge|rebase)\b|\b(p?npm|yarn|bun) (i|ci|add)\b| (install|--write|--fix)( |$)/m;

function isEdit({ tool, args }: Call, reach: Reach | undefined, toolset: Toolset): boolean {
  const { jobs } = toolset;
  if (isShell(tool, toolset) && CHANGES.test(textOfLine(commandIn(args)))) return true;
  if (reach?.type === "shell") return reach.job === "write_file" || reach.job === "edit_file";
  return jobs.write_file.includes(tool) || jobs.edit_file.includes(tool) || /(edit|write|patch)(_file)?$/i.test(tool);
}
