import { execFileSync } from "node:child_process";
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { collectGarbage, medianOf, timed } from "./measure.ts";
import { corpus, type Size, scratch } from "./site.ts";

interface Line {
  ts: string;
  kind: string;
  summary: string;
  severity: string;
  resolved_at?: string;
}

/** A string can't hold the largest ledger, so the file is decoded in pieces that end at a newline. */
function* linesOf(path: string): Generator<string> {
  const bytes = readFileSync(path);
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf("\n", start + 2 ** 27) + 1 || bytes.length;
    for (const line of bytes.toString("utf8", start, end).split("\n")) if (line !== "") yield line;
    start = end;
  }
}

/** The obvious way to answer /friction: read the file, parse each line, group, sort. */
export function reread(path: string) {
  const groups = new Map<string, { summary: string; major: boolean; count: number; last: string }>();
  for (const text of linesOf(path)) {
    const { ts, kind, summary, severity, resolved_at }: Line = JSON.parse(text);
    if (resolved_at) continue;
    const key = `${kind}\n${summary}`;
    const group = groups.get(key) ?? { summary, major: false, count: 0, last: "" };
    if (group.count++ === 0) groups.set(key, group);
    group.major ||= severity === "major";
    if (ts > group.last) group.last = ts;
  }
  return [...groups.values()].sort(
    (a, b) => Number(b.major) - Number(a.major) || b.count - a.count || (a.last < b.last ? 1 : -1),
  );
}

/** Reread as the baseline of a row. Each size is timed once for all the groups of a run. */
export async function rereadAt(size: Size): Promise<{ baseline: number; against: string }> {
  const kept = join(scratch(), `reread-${size}`);
  if (!existsSync(kept)) {
    const path = corpus(size);
    const time = await medianOf(size === "S" ? 101 : 3, () => {
      if (size !== "S") collectGarbage();
      return timed(() => reread(path));
    });
    writeFileSync(kept, `${time}`);
  }
  return { baseline: Number(readFileSync(kept, "utf8")), against: `Reread, ${size}` };
}

/** The obvious way to resolve: read, parse, stamp, serialise, write, fsync, rename. */
export function rewrite(path: string, summary: string): void {
  const lines = Array.from(linesOf(path), (text) => {
    const line: Line = JSON.parse(text);
    if (line.summary === summary) line.resolved_at ??= new Date().toISOString();
    return JSON.stringify(line);
  });
  const fd = openSync(`${path}.tmp`, "w");
  writeFileSync(fd, `${lines.join("\n")}\n`);
  fsyncSync(fd);
  closeSync(fd);
  renameSync(`${path}.tmp`, path);
}

/** The plugin's tools and middleware are not called, so LangChain is replaced by stand-ins. */
const TIME_PLUGIN = `import statistics, sys, timeit
from unittest.mock import MagicMock
for name in ["langchain", "langchain.agents", "langchain.agents.middleware", "langchain_core", "langchain_core.tools"]:
    sys.modules[name] = MagicMock(AgentMiddleware=object)
sys.path[:0] = [sys.argv[1] + "/plugins", sys.argv[1]]
import friction
assert friction.grouped_entries()
print(1000 * statistics.median(timeit.repeat(friction.grouped_entries, repeat=int(sys.argv[2]), number=1)))`;

/** How long protoAgent's own plugin takes to list a ledger's signals, if `BENCH_PROTOAGENT` names a checkout. */
export function protoAgentAt(size: Size): number | undefined {
  const checkout = process.env.BENCH_PROTOAGENT;
  if (!checkout) return undefined;
  const args = ["-B", "-c", TIME_PLUGIN, resolve(checkout), size === "S" ? "21" : "1"];
  const env = { PATH: process.env.PATH, HOME: scratch(), FRICTION_LOG: corpus(size) };
  return Number(execFileSync("python3", args, { env, cwd: scratch(), encoding: "utf8" }));
}
