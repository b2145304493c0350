import { utimesSync } from "node:fs";
import { expect, it } from "vitest";
import { Follower } from "../../../../src/ledger/jsonl/follower.ts";
import { line, makeHome } from "../../../support/home.ts";

it("reads only the new line of an append that it catches between its time and its size", async () => {
  const home = makeHome();
  home.append(line("first"));
  const summaries = [];
  const onChange = ({ put }) => summaries.push(...put.map(({ summary }) => summary));
  const follower = new Follower(home.ledger, { onChange, beforeRereading() {}, watchForRedo: () => () => false });
  await follower.look();
  const { layout } = follower;
  utimesSync(home.ledger, 1, 1);
  const looking = follower.look();
  home.append(line("second"));
  await looking;
  expect(follower.layout).toBe(layout);
  expect(summaries).toEqual(["first", "second"]);
});
