import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { rereadTime } from "../baselines.ts";
import { connect } from "../client.ts";
import { type Group, medianOf, timed } from "../measure.ts";
import { COMMAND, makeSite, newLine, startServer, TOKEN } from "../site.ts";
import { bareNode, firstAgentIn, hookPayload, shellCall } from "./agents.ts";

export const http: Group = async function* () {
  const site = makeSite("M", {});
  const created = execFileSync(process.execPath, [COMMAND, "token", "create", firstAgentIn(site)], {
    env: site.env,
    stdio: "pipe",
  });
  const baseline = await rereadTime(site.ledger);
  const server = await startServer(site);
  const [operator, agent] = [connect(server.url, TOKEN), connect(server.url, `${created}`.trim())];

  const list = await medianOf(301, (run) => {
    appendFileSync(site.ledger, newLine(`a line before each request, of ${run % 20}`));
    return timed(() => operator.call("/api/friction"));
  });
  yield {
    what: "GET /api/friction with one new line, M",
    ours: list,
    baseline,
    against: "Reread",
    target: { faster: 100 },
  };

  const common = { baseline: await medianOf(41, () => timed(bareNode)), against: "node -e 0", target: { faster: 20 } };
  for (const [does, fields] of [
    ["records nothing", shellCall("git status")],
    ["records", shellCall("cat README.md")],
    ["returns working state", { hook_event_name: "UserPromptSubmit", prompt: "go on" }],
  ] as const) {
    const ours = await medianOf(301, () => timed(() => agent.call("/hooks/claude-code", hookPayload("/work", fields))));
    yield { what: `An HTTP hook that ${does}, M`, ours, ...common };
  }
  await Promise.all([operator.close(), agent.close(), server.stop()]);
};
