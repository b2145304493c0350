// These rows call the command handler in process, on a core that is kept current as a server's is.
import { appendFileSync, copyFileSync } from "node:fs";
import { prepareSearch } from "../../src/backlog/filter.ts";
import type { Signal } from "../../src/backlog/signal.ts";
import { View } from "../../src/backlog/view.ts";
import { keepCurrent } from "../../src/keep-current.ts";
import { protoAgentAt, rereadAt, rewrite } from "../baselines.ts";
import { CORPUS_END } from "../corpus.ts";
import { untilIdle } from "../idle.ts";
import { collectGarbage, type Group, median, medianOf, type Result, timed } from "../measure.ts";
import { makeSite, newLine, OPERATOR, openSite, type Size, unseenReports } from "../site.ts";

async function open(size: Size) {
  const reread = await rereadAt(size);
  const site = makeSite(size);
  // A digest's last seven days are then those of the ledger.
  const opened = await openSite(site, () => CORPUS_END + performance.now());
  const { core } = opened;
  const summaries = [...core.backlog.signals.all.keys()].slice(0, 200).map(({ summary }) => summary);
  const grouping = await timed(() => core.themes.ready());
  core.themes.keepCurrent();
  keepCurrent(core);
  await prepareSearch(new View(core.backlog), () => false);
  await untilIdle(() => process.cpuUsage().user / 1000);
  const afterEach = (lines: string[], work: () => Promise<unknown>) =>
    medianOf(lines.length, (run) => {
      appendFileSync(site.ledger, newLine(lines[run] as string));
      return timed(work);
    });
  return { ...opened, size, site, reread, summaries, grouping, afterEach };
}

type Opened = Awaited<ReturnType<typeof open>>;

async function* overview({ size, say, reread, afterEach }: Opened, lines: string[], faster: number) {
  const what = `/friction after one new line, ${size}`;
  const ours = await afterEach(lines, () => say(""));
  yield { what, ours, ...reread, target: { faster } };
  const peer = protoAgentAt(size);
  if (peer) yield { what, ours, baseline: peer, against: "protoAgent", target: { faster: 2 } };
}

async function* search({ size, say, chat, reread, summaries }: Opened) {
  const words = summaries.map((summary, at) => {
    const all = summary.match(/[a-z]{4,}/gi) ?? ["none"];
    return all[at % all.length] as string;
  });
  const common = { ...reread, target: { faster: 10 } };
  const searchFor = (run: number) => timed(() => say(`list ${words[run]}`));
  yield { what: `The first search, ${size}`, ours: await searchFor(0), ...common };
  yield { what: `Search, ${size}`, ours: await medianOf(31, searchFor), ...common };
  const ours = await medianOf(31, (run) => timed(() => chat.suggest(`${words[run]?.slice(0, 4)}`, OPERATOR)));
  yield { what: `Autocomplete, ${size}`, ours, ...common };
}

/** In turn with the baseline, so that both meet the disk and the memory in the same state. */
async function* resolve({ site, core, say }: Opened): AsyncGenerator<Result> {
  const copy = `${site.ledger}.copy`;
  copyFileSync(site.ledger, copy);
  const view = new View(core.backlog);
  const open = view.signals().filter(({ open }) => open);
  const [largest] = open.sort(view.order("frequent")) as [Signal];
  const resolving = async ({ subject }: Signal) => {
    collectGarbage();
    const time = await timed(() => say(`resolve id:${subject.id}`));
    await say("undo");
    return time;
  };
  const [rewrites, usual, most]: [number[], number[], number[]] = [[], [], []];
  for (const share of [0.01, 0.1, 0.3]) {
    const signal = open[Math.floor(share * open.length)] as Signal;
    rewrites.push(await timed(() => rewrite(copy, signal.subject.summary)));
    usual.push(await resolving(signal));
    most.push(await resolving(largest));
  }
  const common = { baseline: median(rewrites), against: "Rewrite", target: { faster: 10 } };
  yield { what: "Resolving one signal, M", ours: median(usual), ...common };
  yield { what: `Resolving one of ${largest.count.toLocaleString("en")} entries, M`, ours: median(most), ...common };
}

const thrice = (lines: string[]) => [...lines, ...lines, ...lines];

export const handlerS: Group = async function* () {
  const opened = await open("S");
  yield* overview(opened, thrice(opened.summaries), 30);
};

export const handlerM: Group = async function* () {
  const opened = await open("M");
  yield* search(opened);
  yield* overview(opened, thrice(opened.summaries), 2000);
  yield* resolve(opened);
};

export const handlerD: Group = async function* () {
  const tenth = await openSite(makeSite("tenthOfD"));
  const baseline = await timed(() => tenth.core.themes.ready());
  const opened = await open("D");
  const { core, say, reread, afterEach, grouping } = opened;
  yield { what: "Grouping from cold, D", ours: grouping, baseline, against: "A tenth of D", target: { within: 15 } };
  yield* search(opened);

  const unseen = unseenReports(400);
  yield* overview(opened, unseen.splice(-201), 500);
  const placing = await afterEach(unseen.splice(-51), () => core.catchUp().then(() => core.themes.ready()));
  yield { what: "Placing a new signal in a theme, D", ours: placing, ...reread, target: { faster: 25 } };
  const like = await medianOf(51, (run) => timed(() => say(`themes like:${unseen[run]}`)));
  yield { what: "themes like:, D", ours: like, ...reread, target: { faster: 25 } };
  for (const verb of ["themes", "plan", "digest", "digest 365d"]) {
    const ours = await afterEach(unseen.splice(-9), () => say(verb));
    yield { what: `${verb} after one new signal, D`, ours, ...reread, target: { faster: 10 } };
  }
};
