import { EventEmitter } from "node:events";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchFile } from "../../../src/files/watch.ts";

// As on a mount that sends no events.
vi.mock("chokidar", () => ({ watch: () => Object.assign(new EventEmitter(), { close: async () => {} }) }));

/** Watches a file that was last changed a minute ago, so many times over, and counts the looks of the first. */
function watchQuietFile(watchers = 1, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "friction-watch-"));
  const path = join(folder, "friction.jsonl");
  writeFileSync(path, "{}\n");
  vi.useFakeTimers({ now: Date.now() + 60_000 });
  const look = vi.fn();
  const stops = Array.from({ length: watchers }, (_, at) => watchFile(path, at === 0 ? look : () => {}, options));
  onTestFinished(async () => {
    await Promise.all(stops.map((stop) => stop()));
    const timersLeft = vi.getTimerCount();
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
    expect(timersLeft).toBe(0);
  });
  const looksIn = (ms) => {
    look.mockClear();
    vi.advanceTimersByTime(ms);
    return look.mock.calls.length;
  };
  return { path, looksIn };
}

test("a quiet file is seldom looked at, and a change to it is found by the next poll", () => {
  const { path, looksIn } = watchQuietFile();
  expect(looksIn(20_000)).toBe(1);
  appendFileSync(path, "{}\n");
  expect(looksIn(500)).toBe(1);
  rmSync(path);
  expect(looksIn(500)).toBe(1);
});

test("a change among 1,000 files is found within four seconds", () => {
  const { path, looksIn } = watchQuietFile(1000);
  looksIn(500);
  appendFileSync(path, "{}\n");
  expect(looksIn(4000)).toBe(1);
});

test("whoever sees to more than the file is called at every poll", () => {
  expect(watchQuietFile(1, { looksAtEveryPoll: true }).looksIn(2000)).toBe(4);
});
