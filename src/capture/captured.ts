import type { Report } from "../ledger/compose.ts";
import { DETAIL_LIMIT } from "../ledger/entry.ts";
import { clip } from "../text/clip.ts";
import { callShape } from "./call-shape.ts";
import type { Failure } from "./failure.ts";
import type { ToolCall } from "./toolset.ts";

/** The entries for a call that reached for an escape hatch, failed, or did both. */
export function capturedReports(call: ToolCall, reached?: Report, failure?: Failure): Report[] {
  const { tool } = call;
  const { args, withoutContents } = callShape(call);
  const reports: Report[] = [];
  if (reached) reports.push({ ...reached, detail: asDetail(args) });
  if (failure) {
    const { type, text, kind, severity, owner } = failure;
    const named = typeof args === "object" && !Array.isArray(args) && !(args && "error" in args) ? args : { args };
    reports.push({
      summary: `tool '${tool}' raised ${type}`,
      kind,
      severity,
      owner,
      detail: asDetail({ error: withoutContents(text), ...named }),
    });
  }
  return reports.map((report) => ({ ...report, tool, source: "auto" }));
}

/** Long values are cut, and then the last ones dropped, so that the whole need not be and stays JSON. */
function asDetail(value: unknown): string {
  let json = "";
  for (const longest of [DETAIL_LIMIT, 400, 200, 80, 40, 20]) {
    let left = longest / 4;
    json = JSON.stringify(value, (_, part) => {
      if (left-- <= 0) return undefined;
      return typeof part === "string" ? clip(part, longest) : part;
    });
    if (json.length <= DETAIL_LIMIT) break;
  }
  return json;
}
