import type { Report } from "../../src/ledger/compose.ts";
import { DAY, MINUTE } from "../../src/text/time.ts";

const AGENTS = ["builder", "reviewer", "billing", "docs"];

const shell = (command: string, suggest: string, line: string): Report => ({
  summary: `used \`${command}\` via run_command — ${suggest} does this`,
  detail: JSON.stringify({ command: line }),
  source: "auto",
  tool: "run_command",
  suggest,
});

export const QUESTION = {
  message: "May I delete the old invoices bucket? Its migration is done.",
  owner: "operator",
} as const;

export const RECURRING: Report = {
  summary: "Chromium is missing from the sandbox image, so the browser tests can't start",
};

/** Made-up friction, each with how often it has happened. */
const BACKLOG: [Report, number][] = [
  [
    {
      summary: "tool 'fetch_url' raised TimeoutError",
      detail: '{"url":"https://docs.example.com/api","timeout":30}',
      severity: "major",
      source: "auto",
      tool: "fetch_url",
    },
    23,
  ],
  [
    {
      summary: "the deploy script exits 0 when the migration fails",
      detail: "deploy.sh pipes the migration through tee, so the failure is lost. It needs set -o pipefail.",
      severity: "major",
      owner: "tooling",
    },
    6,
  ],
  [
    {
      summary: "the staging database credential has expired",
      detail: 'psql: FATAL: password authentication failed for user "agent". Only an operator can rotate it.',
      owner: "operator",
    },
    3,
  ],
  [
    {
      summary: "reported the tests as passing after running only one package",
      detail: "I ran the tests in packages/api and assumed the rest. I should run the root test script.",
      kind: "model",
      severity: "major",
      owner: "self",
    },
    2,
  ],
  [shell("cat", "read_file", "cat src/config.ts"), 48],
  [shell("rg", "search_files", "rg -n retryCount src"), 31],
  [shell("ls", "list_dir", "ls -la migrations"), 12],
  [
    {
      summary: "read_file truncates at 50,000 characters without saying so",
      detail: "The lock file came back cut short and I edited the wrong entry. It should end with a marker.",
      tool: "read_file",
      owner: "tooling",
    },
    9,
  ],
  [
    {
      summary: "read_file silently truncated a long log file",
      detail: "The error was past the cut, so I thought the build had passed.",
      tool: "read_file",
    },
    2,
  ],
  [
    {
      summary: "no 'lint' target in the Makefile, though CONTRIBUTING.md says to run it",
      detail: "make: *** No rule to make target 'lint'. The working command is npm run check.",
    },
    7,
  ],
  [{ summary: "make lint is documented but the Makefile has no lint target" }, 1],
  [
    {
      summary: "the browser tests need Chromium, which the sandbox image lacks",
      detail: "Each run installs it again, which takes four minutes.",
      owner: "tooling",
    },
    5,
  ],
  [RECURRING, 70],
  [
    {
      summary: "edited a generated file instead of its template",
      detail: "client.gen.ts has no header that says it is generated.",
      kind: "model",
      owner: "self",
    },
    4,
  ],
  [
    {
      summary: "the payments SDK returns HTTP 200 for a declined card",
      detail: "The decline is only in the body's status field.",
      owner: "upstream",
    },
    3,
  ],
  [{ summary: "two agents can claim the same task, since claims are not atomic", owner: "architectural" }, 2],
];

const NEWS: Report[] = [
  {
    summary: "tool 'create_pull_request' raised PermissionError",
    detail: '{"base":"main"}',
    severity: "major",
    source: "auto",
    tool: "create_pull_request",
    agent: "builder",
  },
  {
    summary: "the search index is three days stale, so results name deleted files",
    severity: "major",
    owner: "tooling",
    agent: "docs",
  },
];

/** Two weeks of entries, oldest first. */
export function history(now: number): { report: Report; time: number }[] {
  const entries = BACKLOG.flatMap(([report, count], index) =>
    Array.from({ length: count }, (_, repeat) => {
      // Multiples of the golden ratio spread evenly without looking regular.
      const age = (((index * 31 + repeat + 1) * 0.618034) % 1) ** 2 * 14 * DAY + 5 * MINUTE;
      const agent = AGENTS[(index + (repeat % (1 + (index % 3)))) % AGENTS.length];
      return { report: { ...report, agent }, time: now - age };
    }),
  );
  return entries.sort((a, b) => a.time - b.time);
}

/** The entry that arrives `count`-th: mostly familiar noise, and now and then something that raises an alert. */
export function arrival(count: number): Report {
  const news = count % 6 === 5 ? NEWS[Math.floor(count / 6)] : undefined;
  const noise = BACKLOG.filter(([one]) => one.severity !== "major" && one.owner !== "operator" && one !== RECURRING);
  return news ?? { ...(noise[count % noise.length] as [Report, number])[0], agent: AGENTS[count % AGENTS.length] };
}
