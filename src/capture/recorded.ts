import type { Report } from "../ledger/compose.ts";
import type { Entry } from "../ledger/entry.ts";
import { hashText } from "../ledger/hash.ts";
import { MINUTE } from "../text/time.ts";
import type { Agent } from "./agent.ts";

/** Friction that a scan found. */
export interface Found {
  report: Report;
  agent: Agent;
  time: number;
  callId: string;
}

type Captured = Pick<Entry, "id" | "summary" | "time">;

/** A transcript may date a call by the end of the slowest one beside it. */
export const TIMES_DIFFER_BY = 10 * MINUTE;

/** What has been captured already, so that a scan records each call once. */
export class Recorded {
  readonly #ids = new Set<string>();
  /** The hooks' entries that no call has been matched to yet, by session and tool. */
  readonly #unmatched = new Map<string, Captured[]>();
  readonly #seen = new Set<number>();

  add({ id, summary, time, sessionId, tool, isBackfill }: Entry): void {
    this.#ids.add(id);
    const key = `${sessionId}/${tool}`;
    if (!isBackfill && !this.#unmatched.get(key)?.push({ id, summary, time }))
      this.#unmatched.set(key, [{ id, summary, time }]);
  }

  /**
   * Those that are new. A hook's entry has another id if it is from Gemini CLI, whose hooks get none, or from 0.2.0,
   * whose summaries also differ. Such an entry stands for one call of its session at about its time.
   */
  keepNew(found: Found[]): Found[] {
    // The first word tells a failure ("tool") from a use of the shell ("used") and from a loop.
    const sortOf = (summary: string) => summary.split(" ", 1)[0];
    return found
      .filter((one) => this.#isFirstCopy(one))
      .filter((one) => !this.#take(one, ({ id }) => id === one.report.id) && !this.#ids.has(one.report.id ?? ""))
      .filter((one) => !this.#take(one, ({ summary }) => summary === one.report.summary))
      .filter((one) => !this.#take(one, ({ summary }) => sortOf(summary) === sortOf(one.report.summary)));
  }

  /** A session that is forked starts with a copy of its parent's transcript. */
  #isFirstCopy({ callId, time, report }: Found): boolean {
    const key = hashText(`${callId}/${time}/${report.summary}`);
    return !this.#seen.has(key) && Boolean(this.#seen.add(key));
  }

  #take({ agent, report, time }: Found, fits: (entry: Captured) => boolean): boolean {
    const entries = this.#unmatched.get(`${agent.sessionId}/${report.tool}`) ?? [];
    const at = entries.findIndex((entry) => Math.abs(entry.time - time) < TIMES_DIFFER_BY && fits(entry));
    return at >= 0 && entries.splice(at, 1).length > 0;
  }
}
