import { existsSync } from "node:fs";
import { dueForArchive } from "./backlog/archive.ts";
import { ASSIGNEES } from "./backlog/assignees.ts";
import { Backlog } from "./backlog/backlog.ts";
import { IndexedStore } from "./backlog/indexed-store.ts";
import { KeepingStore } from "./backlog/keeping-store.ts";
import { LedgerSet } from "./backlog/ledger-set.ts";
import { MajorCopies } from "./backlog/major-copies.ts";
import { type Mute, mutedBy, mutesInForce } from "./backlog/mutes.ts";
import type { Identity } from "./backlog/ownership.ts";
import { migrateMutes } from "./backlog/released-mutes.ts";
import type { Subject } from "./backlog/signal.ts";
import { settingsFor } from "./config/defaults.ts";
import { LiveConfig } from "./config/live.ts";
import type { Paths } from "./config/paths.ts";
import type { Settings } from "./config/schema.ts";
import { messageOf } from "./errors.ts";
import { fileHistory } from "./history/file-history.ts";
import { History, type HistoryStore } from "./history/history.ts";
import { RESOLVES } from "./history/resolves.ts";
import { discoverLedgers, type LedgerFile, ledgerPatterns } from "./ledger/discover.ts";
import { JsonlStore } from "./ledger/jsonl/store.ts";
import type { Ledger, Store } from "./ledger/store.ts";
import type { Log } from "./log.ts";
import { SourceStore } from "./sources/store.ts";
import type { Cache } from "./state/cache.ts";
import { fileState } from "./state/file-state.ts";
import type { State } from "./state/state.ts";
import type { Clock } from "./text/time.ts";
import { FormerIds } from "./themes/former-ids.ts";
import { Merges } from "./themes/merges.ts";
import { Themes } from "./themes/themes.ts";
import { within } from "./within.ts";

export interface CoreOptions {
  paths: Paths;
  log: Log;
  clock?: Clock;
  /** For a hook: the settings, which it has read already, how long it may wait for a trim to finish, and its agent. */
  hurried?: { settings: Settings; stallMs: number; agent?: Identity };
  /** For an agent's own process, where a slip in the config file must not cost an entry. */
  survivesBadConfig?: boolean;
  /** For a short process, which would otherwise index every report afresh to find the themes. */
  cache?: Cache;
  /** For a prompt's hook: the ledgers that it has found may hold its agent's entries, and the cache of their indexes. */
  indexed?: { agent: Identity; files: LedgerFile[]; cache: Cache };
  /** Takes the place of the ledger files and the state folder. */
  database?: { location: string; store: Store; state: State; history: HistoryStore };
}

/** The settings, the backlog and our own state, kept in step with one another. Every interface stands on one. */
export class Core {
  readonly paths: Paths;
  readonly log: Log;
  readonly clock: Clock;
  readonly config: LiveConfig;
  readonly state: State;
  readonly history: History;
  readonly backlog: Backlog;
  readonly merges: Merges;
  readonly themes: Themes;
  readonly ledgerSet: LedgerSet;
  readonly majorCopies: MajorCopies;
  /** The rules in force at the last `catchUp`. */
  mutes: Mute[] = [];
  #migration: "done" | { problem?: string } = {};
  #unfinished = Promise.resolve();
  readonly #muteListeners = new Set<(changed: Subject[]) => void>();
  readonly #assignListeners = new Set<(changed: Subject[]) => void>();
  readonly #database: CoreOptions["database"];
  readonly #discover: () => LedgerFile[];
  readonly #formerIds: FormerIds;

  private constructor(
    { paths, log, clock = Date.now, hurried, database, cache, indexed }: CoreOptions,
    config: LiveConfig,
  ) {
    [this.paths, this.log, this.clock, this.config, this.#database] = [paths, log, clock, config, database];
    // Where only one agent's entries are wanted, the logs of other repositories need no reading.
    this.#discover = () => indexed?.files ?? discoverLedgers(paths, this.settings, hurried?.agent);
    this.state = database?.state ?? fileState(paths.state);
    this.history = new History(database?.history ?? fileHistory(paths.state));
    this.backlog = new Backlog(
      (owner, agent) => settingsFor(this.settings, agent).major_owners.includes(owner),
      log,
      clock,
    );
    this.merges = new Merges(this.backlog, this.history);
    this.#formerIds = new FormerIds(this.backlog, this.state, clock);
    this.themes = new Themes(this.backlog, this.history, this.merges, this.#formerIds, log, cache);
    this.backlog.themes = this.themes;
    const tellThemes = (subjects: Subject[]) => {
      this.merges.changed(subjects);
      this.themes.changed(subjects);
    };
    this.onMutes(tellThemes);
    this.majorCopies = new MajorCopies(this.backlog, paths.state, log);
    const options = { log, spareFolder: paths.state, stallMs: hurried?.stallMs };
    this.ledgerSet = new LedgerSet(this.backlog, (file) => {
      if (database) return database.store;
      if (file.log) return new SourceStore(file.log, { agent: file.name, state: paths.state, clock });
      if (indexed) return new IndexedStore(file, this.majorCopies, clock, options, indexed.agent, indexed.cache);
      return new KeepingStore(file, this.majorCopies, clock, options);
    });
    this.history.onChange((added) => {
      this.#applyMutes();
      const { signals } = this.backlog;
      // After an undo, or in a history that is read afresh, any signal may have changed.
      const isAfresh = added.length === this.history.decisions.length || added.some(({ type }) => type === "undo");
      const ids = new Set(isAfresh ? [] : added.flatMap((decision) => decision.signals));
      const among = isAfresh ? [...signals.all.values()] : [...ids].flatMap((id) => signals.withFullId(id) ?? []);
      const assigned = this.backlog.setAssignees(this.history.fold(ASSIGNEES), among);
      if (assigned.length > 0) for (const listener of this.#assignListeners) listener(assigned);
      tellThemes(this.backlog.setPastResolves(this.history.fold(RESOLVES), among));
    });
    config.onChange(() => {
      if (config.problem) return log.error(`${config.problem}\nThe last good settings stay in force.`);
      this.backlog.regrade();
      this.majorCopies.copyAll();
      tellThemes([...this.backlog.signals.all.keys()]);
      return this.findLedgers();
    });
  }

  /** Reads the config and every ledger. It watches nothing: see `keepCurrent`. */
  static async open(options: CoreOptions): Promise<Core> {
    const { paths, log, survivesBadConfig, hurried } = options;
    const config = await (survivesBadConfig
      ? LiveConfig.openOrSalvage(paths, log)
      : LiveConfig.open(paths, hurried?.settings));
    const core = new Core(options, config);
    if (!options.database) core.majorCopies.refresh();
    await core.findLedgers();
    await core.refreshHistory();
    return core;
  }

  get settings(): Settings {
    return this.config.settings;
  }

  /** The ledger that we record to. */
  get own(): Ledger {
    return this.backlog.ledgers.find(({ role }) => role === "own") as Ledger;
  }

  /** Settles once every change made so far to the config, the ledgers and the history has been taken in. */
  async catchUp(): Promise<void> {
    await this.config.refresh();
    if (!this.#database) this.majorCopies.refresh();
    await Promise.all([this.refreshHistory(), ...this.backlog.ledgers.map(({ store }) => store.refresh())]);
  }

  /** `catchUp` for a reader, who is better served by the backlog of a moment ago than by waiting out a reload. */
  catchUpBriefly(): Promise<void> {
    return within(5, this.catchUp());
  }

  /** What makes the backlog incomplete or the settings stale, for showing beside an answer. */
  problems(): string[] {
    const ledgers = this.backlog.ledgers.map(({ store }) => store.health().error);
    // A database that is away is named once, by its ledger.
    const history = this.#database && ledgers[0] ? undefined : this.historyProblem;
    return [...ledgers, this.config.problem, this.majorCopies.problem, history].filter(
      (problem) => problem !== undefined,
    );
  }

  findLedgers(): Promise<void> {
    if (!this.#database) {
      const [found, patterns] = [this.#discover(), ledgerPatterns(this.paths, this.settings)];
      const missing = this.majorCopies.table.ledgers.filter(
        ({ pattern, location }) =>
          patterns.includes(pattern) && !existsSync(location) && !found.some((file) => file.location === location),
      );
      return this.ledgerSet.update([...found, ...missing], patterns);
    }
    const { location } = this.#database;
    return this.ledgerSet.update([{ name: "hub", location, role: "own", pattern: location }], [location]);
  }

  /** Takes in what other processes have decided, and lets go of the mutes that have run out. */
  async refreshHistory(): Promise<void> {
    await this.history.refresh();
    if (this.#migration !== "done") {
      this.#migration = await migrateMutes(this.state, this.history).then(
        () => "done" as const,
        (error) => ({ problem: messageOf(error) }),
      );
    }
    this.#applyMutes();
  }

  /** Why decisions, such as mutes, may be missing. */
  get historyProblem(): string | undefined {
    return this.history.error ?? (this.#migration === "done" ? undefined : this.#migration.problem);
  }

  #applyMutes(): void {
    const mutes = mutesInForce(this.history, this.clock());
    if (mutes.length === this.mutes.length && mutes.every((mute, index) => mute === this.mutes[index])) return;
    this.mutes = mutes;
    const changed = this.backlog.setMuted(mutedBy(mutes));
    for (const listener of this.#muteListeners) listener(changed);
  }

  /** Tells of the signals that become muted or cease to be. Returns the function that unsubscribes. */
  onMutes(listener: (changed: Subject[]) => void): () => void {
    this.#muteListeners.add(listener);
    return () => this.#muteListeners.delete(listener);
  }

  /** Tells of the signals whose assignee changes. Returns the function that unsubscribes. */
  onAssign(listener: (changed: Subject[]) => void): () => void {
    this.#assignListeners.add(listener);
    return () => this.#assignListeners.delete(listener);
  }

  /** Moves long-resolved entries out of the default ledger if it is overfull. A failure is only logged. */
  async archive(): Promise<void> {
    const { store } = this.own;
    if (!this.paths.isDefaultLedger || !(store instanceof JsonlStore)) return;
    const due = dueForArchive(this.backlog, this.own, this.settings.friction.max_entries, this.clock());
    if (due.length > 0)
      await store.archive(due).catch((error) => this.log.warn(`Nothing was archived. ${messageOf(error)}`));
  }

  /** Takes work that nobody waits for, and that handles its own failure. */
  finishBeforeClosing(work: Promise<void>): void {
    this.#unfinished = Promise.all([this.#unfinished, work]).then(() => {});
  }

  async close(): Promise<void> {
    await Promise.all([this.#unfinished, this.#formerIds.saved]);
    await this.ledgerSet.close();
  }
}
