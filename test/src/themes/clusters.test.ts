import fc from "fast-check";
import { expect, test } from "vitest";
import { Clusters, NEIGHBOURS } from "../../../src/themes/clusters.ts";
import { averageLinkage } from "../../../src/themes/linkage.ts";

/** For each text, its likeness to earlier ones, by their numbers. */
function add(clusters, texts) {
  for (const likeness of texts) {
    const nearest = Object.entries(likeness).map(([text, score]) => ({ text: Number(text), score }));
    clusters.add(nearest.sort((a, b) => b.score - a.score).slice(0, NEIGHBOURS));
  }
  return clusters;
}

const listed = (clusters) => [...new Set(clusters.columns.clusterOf)];

test("a text leaves a cluster that was only somewhat like it when its own kind comes", () => {
  const clusters = add(new Clusters(), [{}, { 0: 0.8 }, { 0: 0.3, 1: 0.3 }]);
  expect([listed(clusters), clusters.takeFirstMoved()]).toEqual([[[0, 1, 2]], Infinity]);
  add(clusters, [{ 2: 0.7 }]);
  expect(listed(clusters)).toEqual([
    [0, 1],
    [2, 3],
  ]);
  expect([clusters.takeFirstMoved(), clusters.takeFirstMoved()]).toEqual([0, Infinity]);
});

test("a text joins two clusters that it bridges, unless they have nothing else in common", () => {
  expect(listed(add(new Clusters(), [{}, { 0: 0.15 }, { 0: 0.4, 1: 0.35 }]))).toEqual([[0, 1, 2]]);
  expect(listed(add(new Clusters(), [{}, {}, { 0: 0.4, 1: 0.35 }]))).toEqual([[0, 2], [1]]);
});

test("a large cluster only grows", () => {
  const alike = Array.from({ length: 40 }, (_, text) => Array(text).fill(0.3));
  const clusters = add(new Clusters(), [...alike, { 7: 0.9 }]);
  expect(listed(clusters).map(({ length }) => length)).toEqual([40, 1]);
});

const score = fc.integer({ min: 1, max: 1000 }).map((thousandths) => thousandths / 1024);

test("forgetting texts leaves the clusters as they were before those came", () => {
  const links = fc.array(fc.array(fc.tuple(fc.nat(), score), { maxLength: 5 }), { maxLength: 60, size: "max" });
  const property = fc.property(links, fc.nat(), (all, at) => {
    const texts = [{}, ...all.map((own, last) => Object.fromEntries(own.map(([to, by]) => [to % (last + 1), by])))];
    const size = at % texts.length;
    const clusters = add(new Clusters(), texts);
    clusters.truncate(size);
    expect(listed(clusters)).toEqual(listed(add(new Clusters(), texts.slice(0, size))));
    expect(listed(add(clusters, texts.slice(size)))).toEqual(listed(add(new Clusters(), texts)));
  });
  fc.assert(property, { seed: 1 });
});

test("average linkage keeps every item, and stops when no two parts are alike enough", () => {
  const property = fc.property(fc.array(score, { minLength: 81, maxLength: 81 }), score, (scores, bar) => {
    const items = [...Array(9).keys()];
    const likeness = (a, b) => scores[9 * Math.max(a, b) + Math.min(a, b)];
    const parts = averageLinkage(items, bar, (link) => {
      for (const a of items) for (const b of items.slice(0, a)) link(a, b, likeness(a, b));
    });
    const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
    expect(parts.flat().sort()).toEqual(items);
    for (const [at, part] of parts.entries()) {
      const within = part.flatMap((a, place) => part.slice(0, place).map((b) => likeness(a, b)));
      if (part.length > 1) expect(mean(within)).toBeGreaterThan(bar);
      for (const other of parts.slice(0, at)) {
        expect(mean(part.flatMap((a) => other.map((b) => likeness(a, b))))).toBeLessThanOrEqual(bar);
      }
    }
  });
  fc.assert(property, { seed: 1 });
});
