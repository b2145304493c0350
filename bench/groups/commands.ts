import { appendFileSync, copyFileSync, renameSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Signal } from "../../src/backlog/signal.ts";
import { View } from "../../src/backlog/view.ts";
import { reread, rereadTime, rewrite } from "../baselines.ts";
import { collectGarbage, type Group, median, medianOf, type Result, timed } from "../measure.ts";
import { makeSite, newLine, OPERATOR, openSite } from "../site.ts";

export const overview: Group = async function* () {
  for (const [size, faster] of [
    ["S", 30],
    ["M", 1000],
  ] as const) {
    const site = makeSite(size);
    const baseline = await rereadTime(site.ledger, size === "S" ? 101 : 5);
    const summaries = reread(site.ledger).map(({ summary }) => summary);
    const { core, say } = await openSite(site);
    const ours = await medianOf(1001, (run) => {
      appendFileSync(site.ledger, newLine(summaries[run % summaries.length] as string));
      return timed(() => say(""));
    });
    yield { what: `/friction with one new line, ${size}`, ours, baseline, against: "Reread", target: { faster } };
    await core.close();
  }
};

export const search: Group = async function* () {
  const site = makeSite("M");
  const common = { baseline: await rereadTime(site.ledger), against: "Reread", target: { faster: 50 } };
  const { core, chat, say } = await openSite(site);
  const words = [...core.backlog.signals.all.keys()].slice(0, 101).map(({ summary }, index) => {
    const all = summary.match(/[a-z]{4,}/gi) ?? ["none"];
    return all[index % all.length] as string;
  });
  yield { what: "Search, M", ours: await medianOf(101, (run) => timed(() => say(`list ${words[run]}`))), ...common };
  const ours = await medianOf(101, (run) => timed(() => chat.suggest(`${words[run]?.slice(0, 4)}`, OPERATOR)));
  yield { what: "Autocomplete, M", ours, ...common };
  await core.close();
};

export const resolve: Group = async function* () {
  const site = makeSite("M");
  const copy = `${site.ledger}.copy`;
  copyFileSync(site.ledger, copy);
  const { core, say } = await openSite(site);
  const view = new View(core.backlog);
  const byCount = view
    .signals()
    .filter(({ open }) => open)
    .sort(view.order("frequent"));
  /** In turn with the baseline, so that both meet the disk and the memory in the same state. */
  async function measure(what: string, signalFor: (run: number) => Signal | undefined): Promise<Result> {
    const [ours, baseline]: [number[], number[]] = [[], []];
    for (let run = 0; run < 5; run++) {
      const { id, summary } = (signalFor(run) as Signal).subject;
      baseline.push(await timed(() => rewrite(copy, summary)));
      collectGarbage();
      ours.push(await timed(() => say(`resolve id:${id}`)));
      await say("undo");
    }
    return { what, ours: median(ours), baseline: median(baseline), against: "Rewrite", target: { faster: 5 } };
  }

  yield await measure("Resolve one signal, M", (run) => byCount[100 + 1000 * run]);
  const entries = byCount[0]?.count.toLocaleString("en");
  yield await measure(`Resolve the most frequent signal (${entries} entries), M`, () => byCount[0]);
  await core.close();
};

export const busy: Group = async function* () {
  const site = makeSite("M");
  const common = { baseline: await rereadTime(site.ledger), against: "Reread", target: { within: 0.1 } };
  const { core, say } = await openSite(site);
  const view = new View(core.backlog);

  /** Counts from when each question was due, so that a blocked event loop counts too. */
  async function slowestAnswerDuring(work: () => Promise<unknown>): Promise<number> {
    collectGarbage();
    let isWorking = true;
    const working = sleep(5)
      .then(work)
      .finally(() => {
        isWorking = false;
      });
    let slowest = 0;
    while (isWorking) slowest = Math.max(slowest, (await timed(() => sleep(1).then(() => say("")))) - 1);
    await working;
    return slowest;
  }

  const reload = await medianOf(3, () => {
    copyFileSync(site.ledger, `${site.ledger}.new`);
    renameSync(`${site.ledger}.new`, site.ledger);
    return slowestAnswerDuring(() => core.catchUp());
  });
  yield { what: "Slowest /friction during a reload, M", ours: reload, ...common };
  const resolving = () => say(`resolve id:${core.merges.worst(view)[0]?.subject.id}`);
  yield {
    what: "Slowest /friction during a resolve, M",
    ours: await medianOf(3, () => slowestAnswerDuring(resolving)),
    ...common,
  };
  const themes = await medianOf(3, (run) => {
    appendFileSync(site.ledger, newLine(`a new signal to place: ${run}`));
    return slowestAnswerDuring(() => say("themes"));
  });
  yield { what: "Slowest /friction during themes, M", ours: themes, ...common };
  await core.close();
};
