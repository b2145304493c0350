import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CORPUS_END, reports } from "../corpus.ts";
import { type Group, inTurns } from "../measure.ts";
import { COMMAND, makeSite, openSite, SEED, type Site, scaled } from "../site.ts";
import { bareNode, hookPayload } from "./agents.ts";

const REPORTS_IN_EACH = 100;

const PARSE_ALL = `import { readFileSync } from "node:fs"; import MarkdownIt from "markdown-it";
const parser = new MarkdownIt(); for (const path of process.argv.slice(1)) parser.parse(readFileSync(path, "utf8"), {});`;

/** Repositories under `code` in a new home, whose logs take three usual shapes in turn. */
function withLogs(repositories: number): Site & { logs: string[] } {
  const site = makeSite("empty", { friction: { working_state_repeat_threshold: 1 } });
  const all = reports(repositories * REPORTS_IN_EACH, SEED);
  const logs = Array.from({ length: repositories }, (_, index) => {
    const repo = join(site.home, "code", `repo-${index}`);
    for (const folder of [".git", "src", "docs", "node_modules/dependency"])
      mkdirSync(join(repo, folder), { recursive: true });
    const entries = all.slice(index * REPORTS_IN_EACH, (index + 1) * REPORTS_IN_EACH).map(({ summary, detail }, at) => {
      const ts = new Date(CORPUS_END - at * 3_600_000).toISOString();
      if (index % 3 === 0) return `- ${ts.slice(0, 10)} — ${summary}.\n  ${detail}\n`;
      if (index % 3 === 1) return `\n${ts} — some-model — some-user\n\n${summary}. ${detail}\n`;
      return `\n### [${at % 4 ? " " : "x"}] ${summary} — ${ts.slice(0, 10)}\n- Friction: ${detail}\n- Fix: none yet\n`;
    });
    writeFileSync(join(repo, "PAPERCUTS.md"), `# Papercuts\n\n${entries.join("")}`);
    return join(repo, "PAPERCUTS.md");
  });
  return { ...site, logs };
}

function run(args: string[], options: object, expected = /(?:)/): void {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0 || !expected.test(`${stdout}`)) throw new Error(`${args[1]} failed: ${stdout}${stderr}`);
}

export const sources: Group = async function* () {
  const [many, one] = [withLogs(scaled(200)), withLogs(1)];
  const follow = ({ paths, env, home }: Site) => {
    rmSync(paths.state, { recursive: true, force: true });
    run([COMMAND, "follow", join(home, "code")], { env });
  };
  const parseAll = () => run(["--input-type=module", "-e", PARSE_ALL, ...many.logs], { env: {} });
  yield {
    what: "`follow` on 200 repositories with 20,000 reports",
    ...(await inTurns(3, () => follow(many), parseAll)),
    against: "markdown-it",
    target: { within: 3 },
  };

  const start = { hook_event_name: "SessionStart", source: "startup" };
  const hook = () => {
    const input = hookPayload(join(many.home, "code/repo-1"), start);
    run([COMMAND, "hook", "claude-code"], { env: many.env, input }, /OPEN FRICTION/);
  };
  yield {
    what: "A hook that returns working state, with those followed",
    ...(await inTurns(15, hook, bareNode)),
    against: "node -e 0",
    target: { within: 4 },
  };

  follow(one);
  let edits = 0;
  const editing = async (site: typeof one) => {
    const { core } = await openSite(site);
    const [log = ""] = site.logs;
    const ledger = core.backlog.ledgers.find(({ location }) => location === log);
    return async () => {
      appendFileSync(log, `- 2026-09-02 — The build failed in way ${edits++}\n`);
      await ledger?.store.refresh();
    };
  };
  yield {
    what: "An edit to one of those logs",
    ...(await inTurns(41, await editing(many), await editing(one))),
    against: "with that log alone",
    target: { within: 1.25 },
  };
};
