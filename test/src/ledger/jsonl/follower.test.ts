import { utimesSync } from "node:fs";
import { expect, it, onTestFinished, vi } from "vitest";
import { withFile } from "../../../../src/files/bytes.ts";
import { Follower } from "../../../../src/ledger/jsonl/follower.ts";
import { line, makeHome, put } from "../../../support/home.ts";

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

it("does not believe a trim that lands between its stat and its read, however long the file had held still", async () => {
  const home = makeHome();
  const lines = [line("a"), line("b")];
  home.append(...lines);
  const gone = [];
  const onChange = (change) => gone.push(...change.gone);
  const options = { onChange, beforeRereading() {}, watchForRedo: () => () => false, stallMs: 30_000 };
  const follower = new Follower(home.ledger, options);
  await follower.look();
  // As after a resolve of our own, when the file is read again although its times say that nothing changed.
  await withFile(home.ledger, "r", (fd) => follower.adopt(fd));
  const later = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 60_000);
  onTestFinished(() => later.mockRestore());
  const looking = follower.look();
  put(home.ledger, "");
  await looking;
  expect([follower.missing.size, gone.length]).toEqual([2, 0]);
  put(home.ledger, lines[1]);
  await follower.look();
  expect(gone).toHaveLength(1);
});
