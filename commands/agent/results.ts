import type { Item } from "../../src/backlog/list.ts";
import { asLine } from "../../src/backlog/working-state.ts";
import { number, plural } from "../../src/text/words.ts";
import type { Known } from "./known.ts";
import type { Recorded } from "./record.ts";
import type { Resolved } from "./resolve.ts";
import type { Review } from "./review.ts";

/** What a model is told. */
export interface ToolResult {
  text: string;
  isError?: boolean;
}

/** `opening`, then the hints, then the near themes with how to merge into one. */
export function knownText(opening: string, { id, similar, hints }: Known, { withTools = true } = {}): string {
  const rows = similar.map(({ id, label, count, resolved, hint }) => {
    const marks = [resolved ? "resolved" : "open", hint && "has a hint"].filter(Boolean).join(", ");
    return `- [${id}] x${count} (${marks}): ${asLine(label)}`;
  });
  const how = withTools
    ? `call merge_friction(id: "${id}", same_as: its id); same_as: null says that yours is new`
    : `run: friction merge --own ${id} <its id>`;
  const near =
    rows.length > 0 ? ["You have reported something like it:", ...rows, `If one has the same cause, ${how}.`] : [];
  return [opening, ...hints, ...near].join("\n");
}

export const recordedResult = ({ signal, ...known }: Recorded): ToolResult => ({
  text: signal ? knownText(`Recorded: ${row(signal)}`, known) : "Recorded.",
});

export function reviewResult({ counts, total, signals, answers, problems }: Review): ToolResult {
  const heading =
    total === 0
      ? "No friction to review."
      : `${plural(total, "signal")}. Entries: harness=${counts.harness} model=${counts.model}`;
  const rows = signals.flatMap((signal) => [`- ${row(signal)}`, ...context(signal), ...(answers[signal.id] ?? [])]);
  return { text: [heading, ...rows, ...more(total - signals.length), ...warnings(problems)].join("\n") };
}

export function resolvedResult({ outcome, entries, signals, total, problems }: Resolved): ToolResult {
  const listed = [...signals.map((signal) => `- ${row(signal)}`), ...more(total - signals.length)];
  const say = (heading: string, isError = false, notes = problems) => ({
    text: [heading, ...listed, ...warnings(notes)].join("\n"),
    isError,
  });
  if (outcome === "resolved") return say(`Resolved ${plural(entries, "entry", "entries")}:`);
  if (outcome === "already-resolved") return say("That is already resolved, so nothing changed:");
  if (outcome === "too-wide")
    return say(`Nothing was resolved: ${problems[0]}. Give an id or more text. It matches:`, true, []);
  if (outcome === "no-match")
    return say(`No match. ${total === 0 ? "You have no open signals." : "Your open signals:"}`, true);
  return say(entries === 0 ? "Nothing was resolved." : `Only ${plural(entries, "entry", "entries")} changed:`, true);
}

function row({ id, severity, kind, count, summary, resolved_at, resolved_by, regressed }: Item): string {
  const resolved = ` (resolved ${asLine(resolved_at)}${resolved_by && ` by ${asLine(resolved_by)}`})`;
  const state = resolved_at ? resolved : regressed ? " (regressed)" : "";
  return `[${id}] ${severity} ${kind} x${count}: ${asLine(summary)}${state}`;
}

function context({ summary, detail, owners, issue_url, resolved_reason }: Item): string[] {
  const facts = [
    owners.length > 0 && `owner: ${owners.join(", ")}`,
    resolved_reason && `reason of its last resolve: ${asLine(resolved_reason)}`,
    issue_url && `filed: ${asLine(issue_url)}`,
    detail && detail !== summary && `latest: ${asLine(detail)}`,
  ].filter(Boolean);
  return facts.length > 0 ? [`  ${facts.join("; ")}`] : [];
}

const more = (count: number) => (count > 0 ? [`…and ${number(count)} more.`] : []);
const warnings = (problems: string[]) => problems.map((problem) => `Warning: ${problem}`);
