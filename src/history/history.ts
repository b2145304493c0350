import { FrictionError, messageOf } from "../errors.ts";
import { createQueue, shared } from "../files/queue.ts";
import { randomId } from "../ledger/compose.ts";
import { type Decision, type Kind, lineOf, type NewDecision, parseDecision, type Stored } from "./decisions.ts";

/** Where the lines of a history are kept. Every reader gets them in the same order. */
export interface HistoryStore {
  /** A path, or a description free of secrets. */
  readonly location: string;
  /** The lines added since the last call. If the history was replaced, as by a backup, they are all of its lines. */
  readNew(): Promise<{ lines: string[]; isReplaced: boolean }>;
  /** Durably adds the lines, with no other writer's between them. */
  append(lines: string[]): Promise<void>;
  /** For a store that hears of other writers by itself. */
  onWrite?(listener: () => void): void;
}

/** Derives a value from the decisions of some kinds. It never sees one that was undone. */
export interface Fold<Value, K extends Kind = Kind> {
  kinds: readonly K[];
  start(): Value;
  /** Changes `value` in place. */
  step(value: Value, decision: Decision<K>): void;
}

/** What was decided, by whom and why, in order. It is only ever added to, and all our processes share it. */
export class History {
  /** Oldest first, with those that were undone. Each is at the index `seq`. */
  decisions: Decision[] = [];
  /** How many lines held no decision. */
  damaged = 0;
  /** Why the last `refresh` failed. */
  error: string | undefined;
  readonly #store: HistoryStore;
  readonly #byId = new Map<string, Decision>();
  readonly #undone = new Set<string>();
  readonly #folded = new Map<object, { value: unknown; next: number }>();
  readonly #listeners = new Set<(added: Decision[]) => void>();
  readonly #inTurn = createQueue();

  constructor(store: HistoryStore) {
    this.#store = store;
    store.onWrite?.(() => void this.refresh());
  }

  get location(): string {
    return this.#store.location;
  }

  /** Settles once all that was recorded before the call has been read. A fault shows in `error`. */
  readonly refresh = shared(this.#inTurn, async () => {
    try {
      const { lines, isReplaced } = await this.#store.readNew();
      this.error = undefined;
      if (isReplaced || lines.length > 0) this.#take(lines, isReplaced);
    } catch (error) {
      this.error = messageOf(error);
    }
  });

  /** For a caller that must not take a history that can't be read for an empty one. */
  async refreshOrThrow(): Promise<void> {
    await this.refresh();
    if (this.error) throw new FrictionError(this.error);
  }

  /** Settles once the decisions are stored and every fold shows them. Returns their ids. */
  async record(decisions: readonly NewDecision[]): Promise<string[]> {
    const stored = decisions.map((decision) => ({ ...decision, id: decision.id ?? randomId() }) as Stored);
    const lines = stored.filter(({ id }) => !this.#byId.has(id)).map(lineOf);
    if (lines.length > 0) await this.#store.append(lines).then(() => this.refresh());
    return stored.map(({ id }) => id);
  }

  /** The fold's value now. It is kept between calls, so define the fold once and treat its value as read-only. */
  fold<Value, K extends Kind>(fold: Fold<Value, K>): Value {
    const folded = this.#folded.get(fold) ?? { value: fold.start(), next: 0 };
    this.#folded.set(fold, folded);
    while (folded.next < this.decisions.length) {
      const decision = this.decisions[folded.next++] as unknown as Decision<K>;
      if (fold.kinds.includes(decision.type) && !this.isUndone(decision)) fold.step(folded.value as Value, decision);
    }
    return folded.value as Value;
  }

  withId(id: string): Decision | undefined {
    return this.#byId.get(id);
  }

  isUndone({ id }: { id: string }): boolean {
    return this.#undone.has(id);
  }

  /** Tells of new decisions, ours or another process's. Returns the function that unsubscribes. */
  onChange(listener: (added: Decision[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #take(lines: string[], isReplaced: boolean): void {
    if (isReplaced) {
      [this.decisions, this.damaged] = [[], 0];
      for (const derived of [this.#byId, this.#undone, this.#folded]) derived.clear();
    }
    const first = this.decisions.length;
    for (const line of lines) {
      const stored = parseDecision(line);
      if (stored === "damaged") this.damaged++;
      if (typeof stored === "string" || this.#byId.has(stored.id)) continue;
      const decision = Object.assign(stored, { seq: this.decisions.length });
      this.decisions.push(decision);
      this.#byId.set(decision.id, decision);
      if (decision.type === "undo") this.#undo(decision.undoes);
    }
    const added = this.decisions.slice(first);
    for (const listener of this.#listeners) listener(added);
  }

  #undo(id: string): void {
    this.#undone.add(id);
    // A fold can't take a step back, so each starts again when it is next asked for.
    this.#folded.clear();
  }
}
