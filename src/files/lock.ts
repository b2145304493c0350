import { existsSync, readdirSync, readlinkSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, FrictionError } from "../errors.ts";

// A contender writes a ticket of its own beside the file and holds the lock if it then sees no other. Tickets have
// unique names, so clearing a dead process's ticket can never remove a live one, and `kill -9` costs nobody a wait.

const HEARTBEAT_MS = 2000;
/** For a holder in another container or on another machine, whose process we can't see. */
const SILENT_MS = 10_000;
/** For one whose process id is in use, which after a reboot may be by another program. */
const SILENT_HERE_MS = 60_000;

export interface Release {
  (): void;
  /** False once another process has taken the lock, as it may from a holder that was paused for long. */
  isHeld(): boolean;
}

const held = new Set<string>();
let place: string | undefined;

/** Names the set of processes among which our process id means something. */
function here(): string {
  const namespace = "/proc/self/ns/pid";
  place ??= `${hostname()}${existsSync(namespace) ? readlinkSync(namespace) : ""}`.replace(/\W/g, "").slice(-40);
  return place;
}

/** Takes the lock on `path` against our other processes, or returns `undefined` if one of them has it. */
export function tryLock(path: string): Release | undefined {
  const folder = dirname(path);
  const prefix = `.${basename(path)}.lock-`;
  const name = `${prefix}${here()}-${process.pid}-${Math.random().toString(36).slice(2)}`;
  const isContested = () =>
    readdirSync(folder).some(
      (other) => other !== name && other.startsWith(prefix) && isLive(join(folder, other), other.slice(prefix.length)),
    );
  if (isContested()) return undefined;

  const ticket = join(folder, name);
  writeFileSync(ticket, "", { flag: "wx", mode: 0o600 });
  held.add(ticket);
  const heartbeat = setInterval(() => touch(ticket), HEARTBEAT_MS).unref();
  const release = () => {
    clearInterval(heartbeat);
    held.delete(ticket);
    rmSync(ticket, { force: true });
  };
  if (!isContested()) return Object.assign(release, { isHeld: () => existsSync(ticket) });
  release();
  return undefined;
}

export async function withLock<T>(path: string, work: () => Promise<T> | T, patienceMs = 30_000): Promise<T> {
  // Not `performance`, whose module a hook would have to load for this alone.
  const deadline = process.uptime() + patienceMs / 1000;
  for (let attempt = 1; ; attempt++) {
    const release = tryLock(path);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    if (process.uptime() > deadline) {
      throw new FrictionError(`Another friction process is still changing ${path}. Try again in a moment.`);
    }
    await sleep(1 + Math.random() * Math.min(2 * attempt, 25));
  }
}

function isLive(ticket: string, holder: string): boolean {
  const [where, pid] = holder.split("-");
  const silence = Date.now() - (statSync(ticket, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const live =
    held.has(ticket) ||
    (where === here() ? silence < SILENT_HERE_MS && isAnotherProcess(Number(pid)) : silence < SILENT_MS);
  if (!live) rmSync(ticket, { force: true });
  return live;
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function touch(ticket: string): void {
  try {
    utimesSync(ticket, new Date(), new Date());
  } catch {
    // Its folder was deleted, and with it all that the lock protected.
  }
}
