import { accessSync, constants, existsSync, fstatSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FrictionError } from "../../errors.ts";
import { readAt } from "../../files/bytes.ts";
import { withLock } from "../../files/lock.ts";
import { hashText } from "../hash.ts";
import { mending } from "./mend.ts";
import { type Basis, type Files, finishRewrite, rewrite, type Splice, type Written } from "./redo.ts";

/** A trim that read the ledger during our write may take this long to write it back. */
export const TRIM_WINDOW_MS = 5000;
/** A resolve that takes longer than this to finish has died. */
const PATIENCE_MS = 10_000;

const redoBeside = (path: string) => join(dirname(path), `.${basename(path)}.redo`);

/** Changes a ledger file in place, taking turns with our other processes, and repairs what a crash or a trim left. */
export class Editor {
  readonly #path: string;
  readonly #spareFolder: string | undefined;
  /** Set while we hold the lock. */
  #files: Files | undefined;
  /** What we wrote lately, and how the file began at the time. */
  #recent: { lines: Buffer; head: Buffer; at: number }[] = [];

  /** The lock and the redo file go in `spareFolder` if we may write the ledger but not its folder. */
  constructor(path: string, spareFolder?: string) {
    [this.#path, this.#spareFolder] = [path, spareFolder];
  }

  /** The function that says whether a change is half-made, so that the file can't be believed. */
  watchForRedo(): () => boolean {
    const ledger = realpathSync.native(this.#path);
    const paths = [ledger, this.#standIn(ledger)].map(redoBeside);
    return () => paths.some((path) => existsSync(path));
  }

  /** Runs `work` with the lock, once any change that was left half-made is finished. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    if (this.#files) return work();
    const ledger = realpathSync.native(this.#path);
    const standIn = this.#standIn(ledger);
    if (standIn !== ledger) {
      await awaitOtherUser(ledger);
      mkdirSync(dirname(standIn), { recursive: true, mode: 0o700 });
    }
    return withLock(standIn, async () => {
      this.#files = { ledger, redo: redoBeside(standIn) };
      try {
        await this.#mend(await finishRewrite(this.#files));
        return await work();
      } finally {
        this.#files = undefined;
      }
    });
  }

  /** Needs the lock. False if another program rewrote the ledger meanwhile, so that it must be read and tried again. */
  async apply(basis: Basis, splices: Splice[], onWritten?: (fd: number) => void): Promise<boolean> {
    let [head, inode] = [Buffer.alloc(0) as Buffer, 0];
    const written = await rewrite(this.#files as Files, basis, splices, (fd) => {
      [head, inode] = [readAt(fd, 0, HEAD_BYTES), fstatSync(fd).ino];
      onWritten?.(fd);
    });
    if (written?.lines && written.outcome !== "abandoned") {
      const remembered = { lines: written.lines, head, at: performance.now() };
      this.#recent = [...this.#recent.slice(-3), remembered];
      setTimeout(() => this.#forget(remembered.at), TRIM_WINDOW_MS).unref();
    }
    await this.#mend(written);
    return written?.outcome === "done" && statSync(this.#path).ino === inode;
  }

  /** Looks whether a trim has read one of our writes half-way, and if so mends the file. */
  async mendAfterTrim(): Promise<void> {
    if (this.#recent.length === 0 || !existsSync(this.#path)) return;
    const content = readFileSync(this.#path);
    if (content.at(-1) !== 0x0a) return;
    const trimmed = this.#recent.filter(({ head }) => !content.subarray(0, head.length).equals(head));
    this.#recent = this.#recent.filter((one) => !trimmed.includes(one));
    for (const { lines } of trimmed.reverse()) {
      if (mending(content, lines, false)) await this.exclusively(() => this.#mend({ lines, outcome: "abandoned" }));
    }
  }

  async #mend(written: Written | undefined): Promise<void> {
    if (!written?.lines || written.outcome === "done") return;
    for (let isMended = false; !isMended; ) {
      // The trim is given time to finish its own write.
      await sleep(25);
      const content = readFileSync(this.#path);
      const splice = mending(content, written.lines, written.outcome === "disturbed");
      const basis = { end: content.length, isStartOf: (fd: number) => readAt(fd, 0, content.length).equals(content) };
      isMended = !splice || (await this.apply(basis, [splice]));
    }
  }

  #forget(until: number): void {
    this.#recent = this.#recent.filter(({ at }) => at > until);
  }

  /** The path beside which the lock and the redo file stand. */
  #standIn(ledger: string): string {
    try {
      if (this.#spareFolder) accessSync(dirname(ledger), constants.W_OK);
      return ledger;
    } catch {
      return join(this.#spareFolder as string, `ledger-${hashText(ledger).toString(36)}`);
    }
  }
}

/** Enough to tell one line from another. */
const HEAD_BYTES = 64;

/** We can neither take the lock in the ledger's own folder nor finish what stands there. */
async function awaitOtherUser(ledger: string): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; existsSync(redoBeside(ledger)); await sleep(10)) {
    if (performance.now() < deadline) continue;
    throw new FrictionError(
      `A resolve in ${ledger} was interrupted. Run friction once as a user who may write its folder, which finishes it.`,
    );
  }
}
