import { type Entry, type Kind, REPORT_LIMIT, type Severity, type Source } from "../ledger/entry.ts";
import { type PlaceOnLine, placeOnLine } from "../ledger/place.ts";
import { maskedStart } from "../text/secrets.ts";
import { formatTime } from "../text/time.ts";
import type { Backlog } from "./backlog.ts";
import { type Occurrence, shownText } from "./signal.ts";

/** An entry of either shape as it leaves the product: a friction line's fields, masked. Absent text is "". */
export interface EntryItem extends PlaceOnLine {
  /** Its signal's. */
  id: string;
  entry_id: string;
  ts: string;
  kind: Kind;
  summary: string;
  detail: string;
  severity: Severity;
  source: Source;
  tool: string;
  suggest: string;
  resolution_owner: string;
  agent: string;
  resolved_at: string;
  resolved_by: string;
  resolved_reason: string;
  issue_url: string;
}

export function entryItem(
  backlog: Backlog,
  entry: Entry,
  { subject, origin, resolution }: Occurrence,
  detailLimit = REPORT_LIMIT,
): EntryItem {
  return {
    id: backlog.signals.shortId(subject.id),
    entry_id: shownText(entry.id),
    ts: formatTime(entry.time),
    kind: subject.kind,
    summary: subject.summary,
    detail: maskedStart(entry.detail, detailLimit),
    severity: origin.severity,
    source: origin.source,
    tool: origin.tool,
    suggest: origin.suggest,
    resolution_owner: origin.owner,
    agent: origin.agent,
    ...placeOnLine(entry, shownText),
    resolved_at: shownText(resolution?.at ?? ""),
    resolved_by: resolution?.by ?? "",
    resolved_reason: resolution?.reason ?? "",
    issue_url: origin.issueUrl,
  };
}
