import { realpathSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { statOf, versionOf } from "./version.ts";

const POLL_MS = 500;
/** Past 125 files the poll slows down, so that its cost stays the same. Events are not held up by that. */
const POLL_MS_PER_FILE = 4;
/** File times can be this coarse, so until then a second change may leave them as they are. */
const SETTLED_MS = 3000;
/** A look that failed for a passing cause is repeated after this many polls, though the file has not changed. */
const MOST_POLLS_SKIPPED = 30;

const polls = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

function pollLater(): void {
  timer = setTimeout(
    () => {
      pollLater();
      for (const poll of polls) poll();
    },
    Math.max(POLL_MS, POLL_MS_PER_FILE * polls.size),
  );
}

/**
 * Calls `look` whenever the file may have changed: at once on an event, and otherwise on a poll, since some mounts send
 * no events. With `looksAtEveryPoll`, `look` can see to more than this one file. Returns the function that stops it.
 */
export function watchFile(path: string, look: () => void, { looksAtEveryPoll = false } = {}): () => Promise<void> {
  let watcher: FSWatcher | undefined;
  let watched: string | undefined;
  let settled: string | undefined;
  let skipsLeft = 0;

  const poll = () => {
    const file = statOf(path);
    const version = file?.isFile() ? versionOf(file) : undefined;
    if (version && version === settled && skipsLeft-- > 0) return looksAtEveryPoll ? look() : undefined;
    settled = file && Date.now() - file.ctimeMs > SETTLED_MS ? version : undefined;
    skipsLeft = MOST_POLLS_SKIPPED;

    // Events stop when the file's folder is deleted or its link is repointed, so the watcher starts afresh then.
    const target = targetOf(path, file);
    if (target?.identity !== watched) {
      void watcher?.close();
      watched = target?.identity;
      // Raw events come at once, while chokidar's own are throttled. After an error the poll carries on alone.
      watcher = target && watch(target.path, { ignoreInitial: true, atomic: false });
      watcher?.on("all", look).on("raw", look).on("ready", look).on("error", look);
    }
    look();
  };
  poll();
  if (polls.add(poll).size === 1) pollLater();
  return async () => {
    if (polls.delete(poll) && polls.size === 0) clearTimeout(timer);
    await watcher?.close();
  };
}

/** The real file to watch, as long as its folder exists. */
function targetOf(path: string, file: Stats | undefined): { path: string; identity: string } | undefined {
  if (file && !file.isFile()) return undefined;
  try {
    const real = file ? realpathSync.native(path) : path;
    return { path: real, identity: `${real}:${statSync(dirname(real)).ino}:${file?.ino}` };
  } catch {
    return undefined;
  }
}
