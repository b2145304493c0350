import { firstLine } from "../text/clip.ts";
import { maskedStart } from "../text/secrets.ts";
import { parseTime } from "../text/time.ts";
import { type Entry, OWNERS, type Owner, type Stamp, SUMMARY_LIMIT } from "./entry.ts";
import { signalHash } from "./identity.ts";
import { tagsOf } from "./place.ts";

type Fields = Record<string, unknown>;

export const NOT_JSON = "it is not valid JSON";

/** The entry on a line, or the reason why it holds none. The store sets `key` and `position`. */
export function parseLine(text: string): Entry | string {
  try {
    return toEntry(JSON.parse(text), text);
  } catch {
    return NOT_JSON;
  }
}

/** Reads a friction line or a vent line. */
export function toEntry(value: unknown, text = ""): Entry | string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return "it is not a JSON object; a ledger has one object on each line";
  }
  const line = value as Fields;
  const given = typeof line.summary === "object" ? "" : textOf(line.summary).trim();
  const message = given === "" && typeof line.message === "string" ? line.message.trim() : "";
  if (given === "" && message === "") return 'it has no "summary" or "message" text';
  const entry = entryOf(line, given, message);
  if (entry.severity === "major" || entry.owner !== "") entry.line = text;
  return entry;
}

/** A vent has a message in place of a summary. */
function entryOf(line: Fields, given: string, message: string): Entry {
  const isVent = given === "";
  const owner = ownerOf(line.resolution_owner);
  const kind = (isVent ? owner === "self" : word(line.kind) === "model") ? "model" : "harness";
  const summary = isVent ? ventSummary(message) : given;
  return {
    key: 0,
    position: 0,
    isDropped: false,
    line: "",
    isVent,
    owner,
    kind,
    summary,
    id: textOf(line.entry_id),
    time: parseTime(line.ts ?? line.timestamp),
    severity: !isVent && isMajor(word(line.severity)) ? "major" : "minor",
    source: !isVent && word(line.source) === "auto" ? "auto" : "agent",
    signalHash: signalHash(kind, summary),
    detail: isVent ? message : textOf(line.detail),
    tool: textOf(line.tool),
    suggest: textOf(line.suggest),
    repo: textOf(line.repo),
    branch: textOf(line.branch),
    tags: tagsOf(line.tags),
    loggedIn: textOf(line.logged_in),
    workspace: textOf(line.workspace),
    sentBy: textOf(line.sent_by),
    agent: textOf(line.agent).trim() || folderName(textOf(line.workspace)),
    harness: textOf(line.harness),
    sessionId: textOf(line.session_id),
    issueUrl: linkOf(line),
    pushedBy: textOf(line.pushed_by),
    pushId: textOf(line.push_id),
    isBackfill: line.backfill === true,
    stamp: stampOf(line),
  };
}

/** The last part of a path, whichever system wrote it. */
export function folderName(path: string): string {
  return path === "" ? "" : (path.split(/[\\/]/).findLast(Boolean) ?? path);
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  return value === undefined || value === null ? "" : JSON.stringify(value);
}

function word(value: unknown): string {
  if (typeof value !== "string") return "";
  return value === "harness" || value === "minor" || value === "agent" ? value : value.trim().toLowerCase();
}

const isMajor = (severity: string) => severity === "major" || severity === "blocker" || severity === "critical";

function ownerOf(value: unknown): Owner | "" {
  // Agents end the word with a full stop, and an owner that is missed is a call for a human that nobody hears.
  const given =
    typeof value === "string"
      ? value
          .normalize("NFKC")
          .toLowerCase()
          .replace(/[^a-z]/g, "")
      : "";
  return given === "" ? "" : (OWNERS.find((owner) => owner === given) ?? "");
}

function ventSummary(message: string): string {
  const line = firstLine(message).trimEnd();
  // Masked before the cut, which could leave too little of a secret to recognise.
  return line.length > SUMMARY_LIMIT ? maskedStart(line, SUMMARY_LIMIT) : line;
}

/** A hub repeats in `sent_issue_url` an address that came from a machine, and that it does not follow. */
function linkOf(line: Fields): string {
  const url = textOf(line.issue_url);
  return url === line.sent_issue_url ? "" : url;
}

function stampOf(line: Fields): Stamp | undefined {
  if (!line.resolved_at) return undefined;
  return { at: textOf(line.resolved_at), by: textOf(line.resolved_by), reason: textOf(line.resolved_reason) };
}
