import { clipCodePoints, firstLine } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import { parseTime } from "../text/time.ts";
import {
  type Entry,
  type Key,
  type Kind,
  OWNERS,
  type Owner,
  type Severity,
  type Source,
  type Stamp,
  SUMMARY_LIMIT,
} from "./entry.ts";
import { signalHash } from "./identity.ts";
import { type Place, tagsOf } from "./place.ts";

type Fields = Record<string, unknown>;

export const NOT_JSON = "it is not valid JSON";

/** The entry on a line, or the reason why it holds none. The store sets `key` and `position`. */
export function parseLine(text: string): Entry | string {
  try {
    return toEntry(JSON.parse(text));
  } catch {
    return NOT_JSON;
  }
}

/** Reads a friction line or a vent line. */
export function toEntry(value: unknown): Entry | string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return "it is not a JSON object; a ledger has one object on each line";
  }
  const line = value as Fields;
  const given = typeof line.summary === "object" ? "" : textOf(line.summary).trim();
  const message = given === "" && typeof line.message === "string" ? line.message.trim() : "";
  if (given === "" && message === "") return 'it has no "summary" or "message" text';
  return new ParsedEntry(line, given, message);
}

/**
 * One ledger line of either shape, as it was written: nothing is masked yet. Absent text is "".
 *
 * A class, since V8 comes to make all objects of a literal in old space once many have outlived a collection, as a
 * batch does that waits for the database. Every later entry's text would then be kept until a full collection.
 */
export class ParsedEntry implements Place {
  key: Key = 0;
  /** Grows along the ledger, and orders entries of equal time. Only comparisons mean anything. */
  position = 0;
  /** Its ledger has dropped it, and this is our copy. */
  isDropped = false;
  id: string;
  time: number;
  kind: Kind;
  /** What the line itself says. The backlog also makes an entry major by its owner. */
  severity: Severity;
  source: Source;
  summary: string;
  /** Of its kind and summary. Identity and grouping both need it, and it is worth computing once. */
  signalHash: number;
  detail: string;
  tool: string;
  suggest: string;
  owner: Owner | "";
  /** Its `agent` field, else its workspace's folder name, else "" for the ledger to name it. */
  agent: string;
  repo: string;
  branch: string;
  workspace: string;
  tags: readonly string[];
  /** The agent token that brought it to this server. */
  sentBy: string;
  harness: string;
  sessionId: string;
  loggedIn: string;
  issueUrl: string;
  /** The push token that brought it to this hub. */
  pushedBy: string;
  /** Its identity on a hub, in place of `id`, which two machines' entries may share. */
  pushId: string;
  isVent: boolean;
  /** It was imported after the fact, so it raises no alert. */
  isBackfill: boolean;
  /** Present once resolved. */
  stamp: Stamp | undefined;

  /** A vent has a message in place of a summary. */
  constructor(line: Fields, summary: string, message: string) {
    const isVent = summary === "";
    this.isVent = isVent;
    this.id = textOf(line.entry_id);
    this.time = parseTime(line.ts ?? line.timestamp);
    this.owner = ownerOf(line.resolution_owner);
    this.kind = (isVent ? this.owner === "self" : word(line.kind) === "model") ? "model" : "harness";
    this.severity = !isVent && isMajor(word(line.severity)) ? "major" : "minor";
    this.source = !isVent && word(line.source) === "auto" ? "auto" : "agent";
    this.summary = isVent ? ventSummary(message) : summary;
    this.signalHash = signalHash(this.kind, this.summary);
    this.detail = isVent ? message : textOf(line.detail);
    this.tool = textOf(line.tool);
    this.suggest = textOf(line.suggest);
    this.repo = textOf(line.repo);
    this.branch = textOf(line.branch);
    this.tags = tagsOf(line.tags);
    this.loggedIn = textOf(line.logged_in);
    this.workspace = textOf(line.workspace);
    this.sentBy = textOf(line.sent_by);
    this.agent = textOf(line.agent).trim() || folderName(this.workspace);
    this.harness = textOf(line.harness);
    this.sessionId = textOf(line.session_id);
    this.issueUrl = linkOf(line);
    this.pushedBy = textOf(line.pushed_by);
    this.pushId = textOf(line.push_id);
    this.isBackfill = line.backfill === true;
    this.stamp = stampOf(line);
  }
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
  return line.length > SUMMARY_LIMIT ? clipCodePoints(mask(line), SUMMARY_LIMIT) : line;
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
