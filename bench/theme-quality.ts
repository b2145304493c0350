import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Subject } from "../src/backlog/signal.ts";
import { View } from "../src/backlog/view.ts";
import { pathsFrom } from "../src/config/paths.ts";
import { Core } from "../src/core.ts";
import { frictionLine } from "../src/ledger/compose.ts";
import { merge, split } from "../src/themes/decide.ts";
import { nearestThemes } from "../src/themes/nearest.ts";
import { CORPUS_END } from "./corpus.ts";

export interface Quality {
  /** The share of pairs put in one theme that are of one family. */
  precision: number;
  /** The share of pairs of one family that were put in one theme. */
  recall: number;
  f1: number;
}

export interface ThemeQuality {
  unaided: Quality;
  /** The share of repeats whose problem was among the first three themes like them, before they were recorded. */
  inFirstThree: number;
  /** When each reporter merges with the right one of those three, or says that none is. */
  confirmed: Quality;
}

const labelledRow = z.object({
  text: z.string(),
  family: z.union([z.string(), z.number(), z.null()]),
  ts: z.string().optional(),
});
export type Labelled = z.infer<typeof labelledRow>;

function pairsAlike(values: readonly unknown[]): number {
  const seen = new Map<unknown, number>();
  let pairs = 0;
  for (const value of values) {
    const earlier = seen.get(value) ?? 0;
    pairs += earlier;
    seen.set(value, earlier + 1);
  }
  return pairs;
}

/** Scores clusters of indices against each index's true family. */
export function pairwiseQuality(clusters: readonly (readonly number[])[], families: readonly unknown[]): Quality {
  let [joined, right] = [0, 0];
  for (const members of clusters) {
    joined += (members.length * (members.length - 1)) / 2;
    right += pairsAlike(members.map((member) => families[member]));
  }
  const wanted = pairsAlike(families);
  const share = (part: number, whole: number) => (whole === 0 ? 1 : part / whole);
  return { precision: share(right, joined), recall: share(right, wanted), f1: share(2 * right, joined + wanted) };
}

/** Reads a JSON Lines file of `{text, family}`, in the order of its `ts` if it has one. A null family stands alone. */
export async function readLabelled(path: string): Promise<Labelled[]> {
  const rows = (await readFile(path, "utf8")).split("\n").flatMap((line, at) => {
    try {
      return line.trim() ? [labelledRow.parse(JSON.parse(line))] : [];
    } catch (cause) {
      throw new Error(`${path}:${at + 1} is not a JSON object with a text and a family`, { cause });
    }
  });
  return rows.sort((a, b) => Date.parse(a.ts ?? "") - Date.parse(b.ts ?? "") || 0);
}

/** Records the reports one by one in a ledger of their own. */
async function replay(rows: readonly Labelled[], isConfirmed: boolean): Promise<{ quality: Quality; found: number }> {
  const home = await mkdtemp(join(tmpdir(), "friction-quality-"));
  const core = await Core.open({ paths: pathsFrom({ HOME: home }), log: console });
  try {
    const view = new View(core.backlog);
    const families = rows.map(({ family }, at) => family ?? Symbol(at));
    const subjects: Subject[] = [];
    let [repeats, found] = [0, 0];
    for (const [at, { text }] of rows.entries()) {
      const kin = subjects.filter((_, other) => families[other] === families[at]);
      const offered = (await nearestThemes(core.themes, view, text, { most: 3 })).flatMap(({ theme }) => theme.all);
      const right = offered.find(({ subject }) => kin.includes(subject))?.subject;
      if (kin.length > 0) repeats++;
      if (right) found++;
      const line = frictionLine({ summary: text }, CORPUS_END + 1000 * (at - rows.length));
      await core.own.store.append([{ text: line }]);
      const own = view.named("harness", JSON.parse(line).summary)?.subject as Subject;
      subjects.push(own);
      const reporter = { by: "reporter", byAgent: true };
      if (isConfirmed) await (right ? merge(core, [own, right], reporter) : split(core, own, reporter));
    }
    await core.themes.ready();
    const themes = new Map<string | undefined, number[]>();
    for (const [at, subject] of subjects.entries()) {
      const id = core.themes.of(view, subject)?.id;
      themes.set(id, [...(themes.get(id) ?? []), at]);
    }
    return { quality: pairwiseQuality([...themes.values()], families), found: repeats === 0 ? 1 : found / repeats };
  } finally {
    await core.close();
    await rm(home, { recursive: true });
  }
}

export async function themeQuality(rows: readonly Labelled[]): Promise<ThemeQuality> {
  const { quality, found } = await replay(rows, false);
  return { unaided: quality, inFirstThree: found, confirmed: (await replay(rows, true)).quality };
}
