import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { rereadTime } from "../baselines.ts";
import { reports } from "../corpus.ts";
import { collectGarbage, type Group, inTurns, medianOf, timed } from "../measure.ts";
import { COMMAND, makeSite, newLine, openSite } from "../site.ts";
import { bareNode } from "./agents.ts";

const MB = 2 ** 20;

/** Wordings that are in no generated ledger. */
const unseen = reports(400, 99).map(({ summary }) => `${summary.slice(0, 150)} once more`);

export const themes: Group = async function* () {
  const [site, tenth] = [makeSite("D"), makeSite("tenthOfD")];
  collectGarbage();
  const idle = process.memoryUsage.rss();
  const { core, say } = await openSite(site);
  const stop = core.themes.keepCurrent();
  let [isGrouping, slowest] = [true, 0];
  const grouping = timed(() => core.themes.ready()).finally(() => {
    isGrouping = false;
  });
  while (isGrouping) slowest = Math.max(slowest, (await timed(() => sleep(20).then(() => say("")))) - 20);
  for (const verb of ["", "themes", "plan", "digest 365d"]) await say(verb);
  const peak = process.resourceUsage().maxRSS * 1024 - idle;

  const reread = { baseline: await rereadTime(site.ledger), against: "Reread" };
  const afterNewSignal = (runs: number, work: () => Promise<unknown>) =>
    medianOf(runs, () => {
      appendFileSync(site.ledger, newLine(unseen.pop() as string));
      return timed(work);
    });
  const ours = await afterNewSignal(201, () => say(""));
  yield { what: "/friction with one new signal, D", ours, ...reread, target: { faster: 500 } };
  const placing = await afterNewSignal(51, () => core.catchUp().then(() => core.themes.ready()));
  yield { what: "Placing a new signal in a theme, D", ours: placing, ...reread, target: { faster: 25 } };
  const like = await medianOf(51, (run) => timed(() => say(`themes like:${unseen[run]}`)));
  yield { what: "themes like:, D", ours: like, ...reread, target: { faster: 25 } };
  for (const verb of ["themes", "plan", "digest since:2026-08-25"]) {
    const page = await afterNewSignal(11, () => say(verb));
    yield { what: `${verb.split(" ")[0]} with one new signal, D`, ours: page, ...reread, target: { faster: 10 } };
  }
  const quarter = { baseline: await rereadTime(makeSite("M").ledger), against: "Reread, M", target: { within: 0.25 } };
  yield { what: "Slowest /friction while grouping from cold, D", ours: slowest, ...quarter };
  const size = { baseline: statSync(site.ledger).size / MB, against: "The ledger", unit: "MB" as const };
  yield { what: "Peak memory above idle with themes, D", ours: peak / MB, ...size, target: { within: 8 } };
  stop();
  await core.close();

  const small = await openSite(tenth);
  const baseline = await timed(() => small.core.themes.ready());
  yield {
    what: "Grouping from cold, D",
    ours: await grouping,
    baseline,
    against: "A tenth of D",
    target: { within: 15 },
  };
  await small.core.close();
};

export const written: Group = async function* () {
  const beside = async (what: string, within: number, env: NodeJS.ProcessEnv, args: () => string[]) => {
    const run = () => {
      const { status, stderr } = spawnSync(process.execPath, [COMMAND, ...args()], { env });
      if (status !== 0) throw new Error(`${what} failed: ${stderr}`);
    };
    return { what, ...(await inTurns(11, run, bareNode)), against: "node -e 0", target: { within } };
  };
  yield beside("friction, S", 8, makeSite("S").env, () => []);
  yield beside("friction, 5,000 written reports", 20, makeSite("reports5000").env, () => []);
  const { ledger, env } = makeSite("reports2000");
  writeFileSync(ledger, readFileSync(ledger, "utf8").replace(/"agent":"[^"]*"/g, '"agent":"builder"'));
  const recording = () => ["record", unseen.pop() as string];
  yield beside("record with its nearest themes, 2,000 reports", 8, { ...env, FRICTION_AGENT: "builder" }, recording);
};
