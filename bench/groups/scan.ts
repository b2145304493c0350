import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Group, timed } from "../measure.ts";
import { COMMAND, makeSite, scaled } from "../site.ts";

const MEGABYTES = scaled(1000);
const CALLS_IN_SESSION = 400;
const SOURCE = 'export function total(items) {\n  return items.reduce((sum, { price }) => sum + price, 0); // "€"\n}\n';

/** Of twenty calls, one is friction, one is a red test, and five go to the shell. */
function callAt(at: number): [tool: string, input: object, output: string, isError?: boolean] {
  const [file_path, text] = [`/work/shop/src/part-${at}.ts`, SOURCE.repeat(1 + ((at * 7919) % 70))];
  if (at % 40 === 0)
    return ["Bash", { command: `tool${at % 23} run` }, `Exit code 127\ntool${at % 23}: not found`, true];
  if (at % 20 === 0) return ["Bash", { command: `cat ${file_path}` }, text];
  if (at % 20 === 1) return ["Bash", { command: `npm test -- part-${at}` }, `Exit code 1\n${text}`, true];
  if (at % 20 === 2) return ["Bash", { command: `cd app && git diff HEAD~${at} | head -80` }, text];
  if (at % 20 < 5) return ["Bash", { command: `npm run build -- --part ${at}` }, text];
  if (at % 20 < 10) return ["Edit", { file_path, old_string: SOURCE, new_string: text }, "The file has been updated."];
  return ["Read", { file_path }, text];
}

/** In Claude Code's format, which has each result twice. */
function session(index: number): string {
  return Array.from({ length: CALLS_IN_SESSION }, (_, call) => {
    const at = index * CALLS_IN_SESSION + call;
    const [name, input, content, is_error] = callAt(at);
    const id = `toolu_${at}`;
    const timestamp = new Date(Date.now() - 5000 * at).toISOString();
    const record = (block: object, more = {}) => {
      const place = { timestamp, cwd: `/work/shop-${index % 10}`, sessionId: `session-${index}`, gitBranch: "main" };
      return `${JSON.stringify({ uuid: `${at}`, ...place, message: { content: [block] }, ...more })}\n`;
    };
    return (
      record({ type: "text", text: "Next I will look at how the total is worked out. ".repeat(4) }) +
      record({ type: "tool_use", id, name, input }) +
      record({ type: "tool_result", tool_use_id: id, content, is_error }, { toolUseResult: { stdout: content } })
    );
  }).join("");
}

const PARSE_EACH_LINE = `const fs = require("fs");
for (const name of fs.readdirSync(".")) for (const line of fs.readFileSync(name, "utf8").split("\\n")) line && JSON.parse(line);`;
const PEAK = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS/1024))";

async function scanOf(megabytes: number) {
  const { home, env } = makeSite("empty");
  const cwd = join(home, ".claude/projects/shop");
  mkdirSync(cwd, { recursive: true });
  for (let index = 0, bytes = 0; bytes < megabytes * 1e6; index++) {
    const text = Buffer.from(session(index));
    writeFileSync(join(cwd, `${index}.jsonl`), text);
    bytes += text.length;
  }
  let output = "";
  const baseline = await timed(() => spawnSync(process.execPath, ["-e", PARSE_EACH_LINE], { env, cwd }));
  const ours = await timed(() => {
    output = spawnSync(process.execPath, ["--import", PEAK, COMMAND, "scan"], { env, encoding: "utf8" }).stdout;
  });
  if (!/^Recorded [1-9]/.test(output)) throw new Error(`scan failed: ${output}`);
  return { ours, baseline, peak: Number(output.trim().split("\n").at(-1)) };
}

export const scan: Group = async function* () {
  const tenth = await scanOf(MEGABYTES / 10);
  const { ours, baseline, peak } = await scanOf(MEGABYTES);
  const what = `scan, ${MEGABYTES} MB of transcripts`;
  yield { what, ours, baseline, against: "Parsing each line", target: { within: 1.5 } };
  yield {
    what: "Peak memory of that scan",
    ours: peak,
    baseline: tenth.peak,
    against: "At a tenth",
    unit: "MB",
    target: { within: 2 },
  };
};
