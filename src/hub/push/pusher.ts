import { LiveConfig } from "../../config/live.ts";
import type { Paths } from "../../config/paths.ts";
import { messageOf } from "../../errors.ts";
import { fileHistory } from "../../history/file-history.ts";
import { History } from "../../history/history.ts";
import type { Log } from "../../log.ts";
import type { State } from "../../state/state.ts";
import type { Clock } from "../../text/time.ts";
import { type Greeting, HUB_ID } from "../protocol.ts";
import { AnswerSync } from "./answer-sync.ts";
import { CircleGuard } from "./circle.ts";
import { type LocalEntry, LocalLedgers } from "./local-ledgers.ts";
import { HubAway, type Remote } from "./remote.ts";
import { sendEntries } from "./send-entries.ts";
import { sourcesFor } from "./sources.ts";
import { type Exchanged, StampSync } from "./stamp-sync.ts";

export interface PusherOptions {
  remote: Remote;
  paths: Paths;
  /** This machine's own. */
  state: State;
  hostname: string;
  clock: Clock;
  log: Log;
  isForAgent?: boolean;
  onProgress?(sent: number, total: number): void;
}

export interface Pushed {
  /** On this machine, and now all on the hub. */
  entries: number;
  added: number;
  /** Entries that were resolved or reopened: there by us, and here by the hub. */
  sent: number;
  taken: number;
  /** Ledgers that could not be read or written. */
  failures: string[];
  /** How many lines of each ledger hold no entry. */
  skipped: Record<string, number>;
}

interface Session {
  greeting: Greeting;
  hubId: string;
  local: LocalLedgers;
  stamps: StampSync;
  circle: CircleGuard;
  answers: AnswerSync;
}

/** Brings a hub and this machine into step, a round at a time. A round that fails is safe to run again. */
export class Pusher {
  readonly #options: PusherOptions;
  readonly #config: LiveConfig;
  #session: Session | undefined;
  /** Also by rounds that then failed. */
  #added = 0;
  #lastProblem = "";

  private constructor(options: PusherOptions, config: LiveConfig) {
    [this.#options, this.#config] = [options, config];
  }

  static async open(options: PusherOptions): Promise<Pusher> {
    return new Pusher(options, await LiveConfig.open(options.paths));
  }

  async round(): Promise<Pushed> {
    this.#session ??= await this.#begin();
    const { greeting, hubId, local, stamps, circle, answers } = this.#session;
    const { remote, paths, hostname, log, isForAgent, onProgress } = this.#options;
    await this.#config.refresh();
    await local.refresh(sourcesFor(greeting, { paths, settings: this.#config.settings, hostname, hubId }));
    if (local.unconfirmed.size > 0) await circle.check(greeting);
    const onMissing = (entries: LocalEntry[]) => stamps.beforeSending(entries);
    const onBatch = (added: number, sent: number, total: number) => {
      this.#added += added;
      onProgress?.(sent, total);
    };
    let unsent: string[];
    let exchanged: Exchanged | undefined;
    try {
      unsent = await sendEntries(local, { machine: greeting.machine, remote, log, isForAgent, onMissing, onBatch });
      exchanged = await stamps.exchange(local);
    } finally {
      // A hub that was away, or whose log is new, may have come back from a backup.
      if (!exchanged) local.doubtAll();
    }
    if (!exchanged) return this.round();
    if (greeting.answers) await answers.exchange().catch((error) => this.#goWithoutAnswers(error));
    const healths = local.sources.map(({ location, store }) => ({ location, ...store.health() }));
    const unread = [...healths.map(({ error }) => error), this.#config.problem].flatMap((error) => error ?? []);
    const skipped = healths.flatMap(({ location, skippedCount }) => (skippedCount ? [[location, skippedCount]] : []));
    const added = this.#added;
    this.#added = 0;
    const failures = [...new Set([...unread, ...unsent, ...exchanged.failures])];
    return { entries: local.entries.size, added, ...exchanged, failures, skipped: Object.fromEntries(skipped) };
  }

  async close(): Promise<void> {
    await this.#session?.local.close();
  }

  /** A state folder that can't be written must not keep entries from the hub. */
  #goWithoutAnswers(error: unknown): void {
    if (error instanceof HubAway) throw error;
    const problem = `Agents here won't get the hub's replies and hints. ${messageOf(error)}`;
    if (problem !== this.#lastProblem) this.#options.log.warn(problem);
    this.#lastProblem = problem;
  }

  async #begin(): Promise<Session> {
    const { remote, paths, state, clock, log } = this.#options;
    const greeting = await remote.greet();
    // A pusher only adds to the history, so it reads no kind of decision.
    const history = new History(fileHistory(paths.state, []));
    const stamps = new StampSync(remote, greeting.machine, state, { history, log, clock });
    await stamps.load();
    const hubId = await state.read(HUB_ID);
    const local = new LocalLedgers(greeting.machine, { clock, log, state: paths.state });
    const answers = new AnswerSync(remote, state, paths.state, clock);
    return { greeting, hubId, local, stamps, answers, circle: new CircleGuard(remote, state, paths.ledger) };
  }
}
