import { basename, dirname } from "node:path";
import { parse } from "yaml";
import { attempt } from "../errors.ts";
import { type Reader, severityOf, textsIn } from "./source.ts";
import { flatten } from "./summary.ts";

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n(.*))?$/s;
const FOLDER_TIME = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)\b/;

/** One `friction.md` of frog's log. Its folder's name is its identity, and starts with the reporter's local time. */
export const read: Reader = (text, path) => {
  const [, front = "", body = ""] = FRONT_MATTER.exec(text) ?? [];
  const { title, severity, labels, target, issue } =
    attempt((): Record<string, unknown> => parse(front, { logLevel: "error" })) ?? {};
  const summary = flatten(String(title ?? ""));
  if (summary === "") return { reports: [], skipped: [{ line: 1, cause: "it has no front matter with a title" }] };
  const id = basename(dirname(path)).normalize();
  const [, repo, number] = /^([\w.-]+\/[\w.-]+)#(\d+)$/.exec(String(issue)) ?? [];
  const report = {
    id,
    line: 1,
    ts: timeIn(id),
    summary,
    detail: [withoutPrompts(body), ...textsIn(target).map((name) => `Target: ${name}`)].join("\n\n").trim(),
    severity: severityOf(severity),
    tags: textsIn(labels),
    issueUrl: repo && `https://github.com/${repo}/issues/${number}`,
  };
  return { reports: [report], skipped: [] };
};

function timeIn(folder: string): string | undefined {
  const local = FOLDER_TIME.exec(folder)?.[0].replace(FOLDER_TIME, "$1-$2-$3T$4:$5:$6");
  return new Date(local ?? "").toJSON() ?? undefined;
}

/** frog's template puts a one-line comment under each heading, and sections that were not filled in keep it. */
function withoutPrompts(body: string): string {
  const sections = body.replace(/^<!--.*-->\n*/gm, "").split(/^(?=## )/m);
  return sections
    .filter((section) => !/^## .*$/.test(section.trim()))
    .join("")
    .trim();
}
