import type { Selection } from "../src/backlog/triage.ts";
import type { View } from "../src/backlog/view.ts";
import type { Fleet } from "../src/fleet/fleet.ts";
import type { Tracker } from "../src/insight/tracker.ts";
import type { Reply } from "../src/reply.ts";
import type { Right } from "./chat.ts";
import type { Asker } from "./filters.ts";

/** One verb. Help, autocomplete, the command line and the permission check all come from this. */
export interface Command<Args = unknown> {
  name: string;
  /** What follows the name. */
  usage: string;
  about: string;
  /** The right that it needs, given what follows the name. */
  right: Right | ((words: string) => Right);
  /** It reaches beyond one agent's entries, so an agent may not run it. */
  operatorsOnly?: boolean;
  /** It changes what agents are told under the operator's mark, so it may not run in a harness's shell. */
  speaksToAgents?: boolean;
  /** Which signals to offer as its argument. */
  completes?: "open" | "resolved" | "muted" | "assigned" | "any";
  /** Undefined if the words don't fit the verb's form, which makes the whole of them text to resolve. */
  parse(words: string): Args | undefined;
  run(args: Args, context: Context): Promise<Reply>;
}

/** The outside parties that some commands call on. */
export interface Services {
  fleet: Fleet;
  /** Present when a GitHub token is set. */
  tracker?: Tracker;
}

export interface RunOptions {
  /** What the caller types before a verb, for hints. */
  prefix?: string;
  /** Skips previews. */
  confirmed?: boolean;
  /** Asks for `Reply.data`, which a command may otherwise leave out. */
  json?: boolean;
  /** Rows in a page. */
  limit?: number;
  /** Words that fit no verb are wrong usage, not text to resolve. */
  verbsOnly?: boolean;
}

export interface Context extends RunOptions, Asker {
  services: Services;
  commands: readonly Command[];
  /** The entries that this caller may reach. */
  view: View;
  mayTriage: boolean;
  prefix: string;
  /** The entries that were shown in the preview which this run confirms. */
  previewed?: Selection;
}

/** The form of a verb that takes nothing. */
export const nothing = (words: string): true | undefined => (words === "" ? true : undefined);

/** The form of a verb that takes any words, as long as there are some. */
export const anything = (words: string): string | undefined => words || undefined;
