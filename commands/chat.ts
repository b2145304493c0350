import type { Scope } from "../src/backlog/view.ts";
import type { PlatformName } from "../src/config/platforms.ts";
import type { Reply } from "../src/reply.ts";

/** All that an adapter needs of the commands. Neither call rejects: a failure comes back as a reply. */
export interface Chat {
  /** Runs what follows `/friction`, or a button's command. */
  answer(text: string, caller: Caller): Promise<Reply>;
  /** At most 25 ways to finish `text`; none for a caller who may not read. */
  suggest(text: string, caller: Caller): Promise<Suggestion[]>;
}

export type Right = "read" | "triage";

export interface Caller {
  /** A chat platform's callers are checked against the config. "http" is whoever holds an operator's token. */
  platform: PlatformName | "terminal" | "http" | "agent";
  id: string;
  name: string;
  /** Whether the caller is in this Slack user group or has this Discord role. */
  isIn?(groupId: string): boolean | Promise<boolean>;
  /** The caller's time zone, where the platform tells it. */
  zone?(): string | undefined | Promise<string | undefined>;
  /** Set for an agent, which reaches only its own entries. */
  agent?: string;
  /** Which those are; by default, the ones under its name. */
  scope?: Scope;
  /** Set in a harness's shell. The command may be a model's, so its words never go out as an operator's. */
  harness?: string;
}

export interface Suggestion {
  /** The whole command text, at most 100 characters. */
  value: string;
  /** What it would do or concern: untrusted text of any length. */
  note?: string;
}
