import type { Narrowings } from "../backlog/filter-table.ts";
import type { Ranked } from "../backlog/rank.ts";
import type { Member } from "../config/schema.ts";
import type { Kind } from "../ledger/entry.ts";

/** An open signal as one or more members have it. Its text is masked. */
export interface FleetSignal extends Ranked {
  kind: Kind;
  summary: string;
  firstSeen: number;
  source: string;
  tool: string;
  suggest: string;
  detail: string;
  owners: string[];
  agents: Map<string, number>;
}

export interface MemberBacklog {
  signals: FleetSignal[];
  /** How many it says that it has, which may be more than it gave. */
  total: number;
  warnings: string[];
}

/** Rejects with the reason why the member counts as unreachable. */
export type AskMember = (member: Member, narrowings: Narrowings) => Promise<MemberBacklog>;

export const keyOf = ({ kind, summary }: Pick<FleetSignal, "kind" | "summary">): string => `${kind}\n${summary}`;
