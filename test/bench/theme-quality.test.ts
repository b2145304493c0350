import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pairwiseQuality, readLabelled, themeQuality } from "../../bench/theme-quality.ts";

async function labelledFile(rows) {
  const folder = await mkdtemp(join(tmpdir(), "theme-quality-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, "labelled.jsonl");
  await writeFile(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

test("counts pairs", () => {
  const quality = pairwiseQuality([[0, 1, 2], [3], [4]], ["a", "a", "b", "b", "c"]);
  expect(quality).toEqual({ precision: 1 / 3, recall: 1 / 2, f1: 0.4 });
});

test("scores a labelled file", async () => {
  const path = await labelledFile([
    { text: "The registry certificate expired", family: "tls" },
    { text: "Expired certificate on the registry", family: "tls" },
    { text: "Pulling images stops at the handshake", family: "tls" },
    { text: "Screenshots are blank", family: null },
  ]);
  const half = { precision: 1, recall: 1 / 3, f1: 0.5 };
  expect(await themeQuality(await readLabelled(path))).toEqual({ unaided: half, inFirstThree: 0.5, confirmed: half });
});

test("names a line that has no family", async () => {
  const path = await labelledFile([{ text: "a", family: "b" }, { text: "c" }]);
  await expect(readLabelled(path)).rejects.toThrow(`${path}:2`);
});
