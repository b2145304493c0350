import { attempt } from "../errors.ts";
import { isObject } from "../is-object.ts";
import type { SkippedLine } from "../ledger/store.ts";
import { type Reader, type SourceReport, severityOf, textsIn } from "./source.ts";
import { paragraphs, summarise } from "./summary.ts";

type Fields = Record<string, unknown>;

/** papercuts' log: lines of cuts and resolves in any order, in which the first line for an id wins. */
export const read: Reader = (text) => {
  const cuts = new Map<string, SourceReport>();
  const resolves = new Map<string, SourceReport["done"]>();
  const skipped: SkippedLine[] = [];
  for (const [index, json] of text.split("\n").entries()) {
    if (json.trim() === "") continue;
    const fields = parse(json);
    const id = textOf(fields?.id);
    if (!fields) skipped.push({ line: index + 1, cause: "it is not a JSON object" });
    else if (fields.kind === "resolve" && !resolves.has(id ?? "")) resolves.set(id ?? "", resolveOf(fields));
    // Forks add other kinds of line, which are no fault.
    else if (fields.kind !== "cut") continue;
    else if (!id || !textOf(fields.text)?.trim()) skipped.push({ line: index + 1, cause: 'it has no "id" or "text"' });
    else if (!cuts.has(id)) cuts.set(id, cutOf(fields, id, index + 1));
  }
  return { reports: Array.from(cuts.values(), (cut) => ({ ...cut, done: resolves.get(cut.id) })), skipped };
};

function cutOf(fields: Fields, id: string, line: number): SourceReport {
  const { summary, detail } = summarise(String(fields.text));
  const evidence =
    typeof fields.evidence === "object"
      ? Object.entries(fields.evidence ?? {}).map(
          ([name, value]) => `${name}: ${textOf(value) ?? JSON.stringify(value)}`,
        )
      : textsIn(fields.evidence);
  return {
    id,
    line,
    ts: textOf(fields.ts),
    summary,
    detail: paragraphs([detail, evidence.join("\n")]),
    severity: severityOf(fields.severity),
    tags: textsIn(fields.tags),
    // Its agent is a harness or a model. Ours is the repository that holds the file.
    harness: fields.agent === "unknown" ? undefined : textOf(fields.agent),
  };
}

function resolveOf(fields: Fields): SourceReport["done"] {
  const note = textOf(fields.note);
  const reason = note ? `Marked done at the source: ${note}` : "Marked done at the source.";
  return { reason, at: textOf(fields.ts), by: textOf(fields.agent) };
}

const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);

function parse(json: string): Fields | undefined {
  const value = attempt((): unknown => JSON.parse(json));
  return isObject(value) ? value : undefined;
}
