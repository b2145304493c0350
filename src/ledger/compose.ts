import { FrictionError } from "../errors.ts";
import { clipCodePoints } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import { formatTime } from "../text/time.ts";
import {
  DETAIL_LIMIT,
  type Kind,
  type Owner,
  REPORT_LIMIT,
  type Severity,
  type Source,
  SUMMARY_LIMIT,
} from "./entry.ts";
import { type Place, placeToWrite } from "./place.ts";

/** What is known about a piece of friction when it is recorded. */
export interface Report extends Partial<Place> {
  summary: string;
  detail?: string;
  kind?: Kind;
  severity?: Severity;
  source?: Source;
  tool?: string;
  suggest?: string;
  owner?: Owner;
  agent?: string;
  sentBy?: string;
  /** It happened some time ago, so it alerts nobody. */
  isBackfill?: boolean;
  /** Recording the same id twice gives one entry. Random unless given. */
  id?: string;
}

/** JSON for one line. */
export const serialise = (fields: object): string => escapeLineBreaks(JSON.stringify(fields));

/** Escapes, in JSON text, the characters on which protoAgent splits lines and those that a terminal would obey. */
export function escapeLineBreaks(json: string): string {
  return json.replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Text past this point is cut anyway, so it is not searched for secrets. */
const MASK_WINDOW = 16_384;

/** A friction line, masked and cut to size. */
export function frictionLine(report: Report, now: number): string {
  const fullSummary = mask(report.summary.trim().slice(0, MASK_WINDOW));
  if (fullSummary === "") throw new FrictionError("The summary is empty. Say in one line what got in the way.");
  const summary = clipCodePoints(fullSummary, SUMMARY_LIMIT);
  const detail = mask((report.detail ?? "").slice(0, MASK_WINDOW));
  const limit = report.source === "auto" ? DETAIL_LIMIT : REPORT_LIMIT;
  // A summary that was cut opens the detail in full, but never pushes out what was given as the detail.
  const room = Math.max(limit / 2, limit - detail.length - 2);
  const opening = summary === fullSummary || detail.startsWith(fullSummary) ? "" : clipCodePoints(fullSummary, room);
  const label = (text: string | undefined) =>
    text ? clipCodePoints(mask(text.slice(0, MASK_WINDOW)), 1024) : undefined;
  return serialise({
    ts: formatTime(now),
    kind: report.kind ?? "harness",
    summary,
    detail: clipCodePoints([opening, detail].filter(Boolean).join("\n\n"), limit),
    severity: report.severity ?? "minor",
    source: report.source ?? "agent",
    tool: label(report.tool),
    suggest: label(report.suggest),
    resolution_owner: report.owner,
    agent: label(report.agent),
    ...placeToWrite(report, (text) => label(text) ?? ""),
    sent_by: label(report.sentBy),
    backfill: report.isBackfill,
    entry_id: report.id ?? randomId(),
  });
}

/** 96 random bits as hex. These only have to differ, and `node:crypto` would add to every hook's start-up. */
export function randomId(): string {
  const part = () =>
    Math.floor(Math.random() * 2 ** 48)
      .toString(16)
      .padStart(12, "0");
  return part() + part();
}
