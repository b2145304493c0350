import * as z from "zod/mini";
import { type AgentContext, catchUp, settingsOf } from "../../commands/agent/context.ts";
import type { NearTheme } from "../../commands/agent/known.ts";
import { type Merged, merge } from "../../commands/agent/merge.ts";
import { type Recorded, record } from "../../commands/agent/record.ts";
import { type Resolved, type ResolveRequest, resolve } from "../../commands/agent/resolve.ts";
import { type Review, type ReviewOptions, review } from "../../commands/agent/review.ts";
import { untold } from "../../commands/agent/untold.ts";
import { type VentResult as Vented, vent } from "../../commands/agent/vent.ts";
import { workingState } from "../../commands/agent/working-state.ts";
import { type FrictionEvent, subscribe } from "../../src/backlog/events.ts";
import { ownedBy } from "../../src/backlog/ownership.ts";
import { FrictionError } from "../../src/errors.ts";
import { keepCurrent } from "../../src/keep-current.ts";
import { type Report, randomId } from "../../src/ledger/compose.ts";
import { KINDS, OWNERS, type Owner, SEVERITIES } from "../../src/ledger/entry.ts";
import { type FrictionOptions, openContext } from "./open-context.ts";

export type { Item } from "../../src/backlog/list.ts";
export type { Kind, Severity } from "../../src/ledger/entry.ts";
export type {
  FrictionEvent,
  FrictionOptions,
  Merged,
  NearTheme,
  Owner,
  Recorded,
  Resolved,
  ResolveRequest,
  Review,
  ReviewOptions,
  Vented,
};
export { FrictionError };

export type FrictionReport = Pick<Report, "summary" | "detail" | "kind" | "severity" | "owner" | "tool" | "id">;

/** One agent's backlog. It keeps a process running only while something is subscribed. */
export interface Friction {
  readonly agent: string;
  /** Settles once the entry is on disk. */
  record(report: FrictionReport): Promise<Recorded>;
  review(options?: ReviewOptions): Promise<Review>;
  resolve(request: ResolveRequest): Promise<Resolved>;
  /** With `waitSeconds`, it settles as "answered", with the operator's words as its text, or as "timed-out". */
  vent(message: string, owner?: Owner, options?: { waitSeconds?: number; signal?: AbortSignal }): Promise<Vented>;
  /** Says that one of the agent's signals has the same cause as another or, with null, that it is new. */
  merge(id: string, sameAs: string | null): Promise<Merged>;
  /** The operator's replies that the agent has not had yet, ready for its prompt. Each is returned once. */
  replies(): Promise<string[]>;
  /** The OPEN FRICTION block for the prompt; "" if there is nothing to show. */
  workingState(): Promise<string>;
  /** Hears what happens to the agent's entries, whichever process did it. Returns the function that unsubscribes. */
  subscribe(subscriber: (event: FrictionEvent) => unknown): () => void;
  close(): Promise<void>;
}

/** Reads the config file and the ledgers. Rejects with a `FrictionError` if the config is bad. */
export async function openFriction(options: FrictionOptions = {}): Promise<Friction> {
  const context = { ...(await openContext(options)), standIn: randomId() };
  const events = subscriptionsOf(context);
  return {
    agent: context.agent.name,
    record: async (report) => record(context, checked(REPORT, report)),
    review: (options) => review(context, options),
    resolve: (request) => resolve(context, request),
    vent: async (message, owner, { waitSeconds, signal } = {}) =>
      vent(context, checked(VENT, { message, owner }), waitSeconds ? { ms: 1000 * waitSeconds, signal } : undefined),
    merge: (id, sameAs) => merge(context, id, sameAs),
    replies: () => catchUp(context).then(() => untold({ ...context, isStarting: true })),
    workingState: () => catchUp(context).then(() => workingState(context).block),
    subscribe: events.add,
    close: () => events.close().then(() => context.core.close()),
  };
}

// Types don't bind a JavaScript caller, and a misspelt severity would be read back as minor.
const text = z.string("must be text");
const oneOf = <T extends string>(values: readonly T[]) =>
  z.optional(z.enum(values, `must be one of ${values.join(", ")}`));
const VENT = z.object({ message: text, owner: oneOf(OWNERS) });
const REPORT = z.object(
  {
    summary: text,
    detail: z.optional(text),
    kind: oneOf(KINDS),
    severity: oneOf(SEVERITIES),
    owner: oneOf(OWNERS),
    tool: z.optional(text),
    id: z.optional(text),
  },
  "must be an object with a summary",
);

function checked<T>(schema: z.ZodMiniType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  const [issue] = error?.issues ?? [];
  if (issue) throw new FrictionError(`The ${String(issue.path[0] ?? "report")} ${issue.message}.`);
  return data as T;
}

/** Watches the files from the first subscriber until the last one leaves. */
function subscriptionsOf(context: AgentContext) {
  const { core, agent } = context;
  const unsubscribers = new Set<() => void>();
  let stopWatching: (() => Promise<void>) | undefined;
  let stopped: Promise<unknown> = Promise.resolve();
  return {
    add(subscriber: (event: FrictionEvent) => unknown) {
      const ifEnabled = (event: FrictionEvent) => settingsOf(context).enabled && subscriber(structuredClone(event));
      const unsubscribe = subscribe(core.backlog, core.log, ifEnabled, ownedBy(agent));
      const leave = () => {
        unsubscribe();
        if (unsubscribers.delete(leave) && unsubscribers.size === 0) stopped = Promise.all([stopped, stopWatching?.()]);
      };
      if (unsubscribers.add(leave).size === 1) stopWatching = keepCurrent(core);
      return leave;
    },
    async close() {
      for (const leave of [...unsubscribers]) leave();
      await stopped;
    },
  };
}
