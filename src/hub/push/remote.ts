import { FrictionError } from "../../errors.ts";
import type { Key } from "../../ledger/entry.ts";
import type { Action, AnswersPage, Greeting, LogPage, PushedLine, Told } from "../protocol.ts";

/** A hub, as one machine sees it. Every call is safe to repeat. */
export interface Remote {
  url: string;
  greet(): Promise<Greeting>;
  missing(keys: Key[]): Promise<Key[]>;
  add(lines: PushedLine[]): Promise<number>;
  triage(cursor: string, actions: Action[]): Promise<number>;
  log(cursor: string): Promise<LogPage>;
  answers(version: string, told: Told[]): Promise<AnswersPage>;
}

/** A failure that may pass by itself. */
export class HubAway extends FrictionError {
  override name = "HubAway";
}
