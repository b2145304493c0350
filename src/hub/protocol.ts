import type { AnswersInForce, Telling } from "../history/answer.ts";
import { type Key, LINE_LIMIT, type Stamp } from "../ledger/entry.ts";
import { hashText } from "../ledger/hash.ts";
import type { StateDocument } from "../state/state.ts";
import { digest } from "../text/digest.ts";

// What a pusher and a hub agree on. Every key here is an entry's key on the hub, which the pusher works out itself.

/** Room for the longest line beside the rest of a batch. */
export const PUSH_BODY_LIMIT = 2 * LINE_LIMIT;

/** The machine of a pusher that holds the operator's token. It reaches every entry, and marks none as its own. */
export const OPERATOR = "";

export interface Greeting {
  /** The token's name, or `OPERATOR`. */
  machine: string;
  /** The fingerprints of the ledgers that the hub follows by itself, its own first. */
  follows: string[];
  /** The fingerprints of the hubs that its own ledger has been pushed on to, directly or through others. */
  onward: string[];
  /** It has replies and hints to give, as hubs from 0.3.0 do. */
  answers: boolean;
}

/** A resolve of some entries, or a reopen of those that carry this stamp. */
export interface Action {
  type: "resolve" | "reopen";
  stamp: Stamp;
  keys: Key[];
}

export interface LogPage {
  actions: Action[];
  cursor: string;
  more: boolean;
  /** The cursor that was sent is not of this log, so the page is its first. */
  restarted: boolean;
}

/** That one of a machine's agents was told one of the hub's answers. */
export type Told = Telling & { type: "delivered" | "shown"; id: string; by: string };

export const MOST_TOLD = 1000;

export interface AnswersPage {
  version: string;
  /** Absent if the machine has this version. */
  inForce?: AnswersInForce;
}

/** One line of a batch. `id` tells it from the machine's other entries; the operator's may go without. */
export interface PushedLine {
  id: string;
  text: string;
}

export const PUSHED_ID = /^[\da-z.]{1,32}$/;

/** An id holds no @, so no machine can take another's. */
export const pushIdOf = (machine: string, id: string): string => (machine === OPERATOR ? id : `${id}@${machine}`);

export const keyOnHub = (machine: string, id: string): Key => hashText(pushIdOf(machine, id));

/** Random, and made by a hub when it is first pushed to. */
export const HUB_ID: StateDocument<string> = {
  name: "hub-id",
  version: 1,
  empty: "",
  hasShape: (value) => typeof value === "string",
};

/** A ledger's `Greeting.onward`, which its pusher writes and its hub reads. */
export const onwardOf = (location: string): StateDocument<string[]> => ({
  name: `onward-${digest(location)}`,
  version: 1,
  empty: [],
  hasShape: Array.isArray,
});

/** Lets a pusher on the hub's own machine know a ledger that they share, and tells others nothing. */
export const fingerprintOf = (hubId: string, location: string): string => digest(`${hubId}\n${location}`).slice(0, 16);
