import { utimesSync } from "node:fs";
import { expect, it } from "vitest";
import { Follower } from "../../../../src/ledger/jsonl/follower.ts";
import { line, makeHome, put } from "../../../support/home.ts";

it("believes a shrunken file only on seeing it again, however long the first look took", async () => {
  const home = makeHome();
  const lines = Array.from({ length: 5000 }, (_, n) => line(`entry ${n}`));
  put(home.ledger, lines.join(""));
  const gone = [];
  const follower = new Follower(home.ledger, { onChange: (change) => gone.push(...change.gone) }, 0.001);
  await follower.look();
  put(home.ledger, "");
  await follower.look();
  put(home.ledger, lines.slice(1).join(""));
  await follower.look();
  expect(gone.length).toBeLessThanOrEqual(1);
  await expect.poll(() => follower.look().then(() => gone.length)).toBe(1);
});

it("reads only the new line of an append that it catches between its time and its size", async () => {
  const home = makeHome();
  home.append(line("first"));
  const summaries = [];
  const onChange = ({ put }) => summaries.push(...put.map(({ summary }) => summary));
  const follower = new Follower(home.ledger, { onChange }, 100);
  await follower.look();
  const { layout } = follower;
  utimesSync(home.ledger, 1, 1);
  const looking = follower.look();
  home.append(line("second"));
  await looking;
  expect(follower.layout).toBe(layout);
  expect(summaries).toEqual(["first", "second"]);
});
