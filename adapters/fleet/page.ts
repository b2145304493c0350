import { z } from "zod";
import { shownText } from "../../src/backlog/signal.ts";
import type { FleetSignal } from "../../src/fleet/member.ts";
import { REPORT_LIMIT } from "../../src/ledger/entry.ts";
import { toEntry } from "../../src/ledger/parse.ts";
import { countUnder } from "../../src/maps.ts";
import { maskedStart } from "../../src/text/secrets.ts";
import { parseTime } from "../../src/text/time.ts";

const count = z.int().min(1);
const shown = z.string().transform((text) => maskedStart(text, 300));

/** Only `items` is sure to be there: members are of any age, and protoAgent has none of our fields. */
export const page = z.object({
  items: z.array(z.unknown()),
  total: z.int().catch(0),
  /** Only a member that can page says where its page starts. */
  offset: z.int().optional().catch(undefined),
  /** A member that does not know a filter answers as if it had not been given. */
  narrowed_by: z.array(z.string()).catch([]),
  warnings: z.array(shown).max(20).catch([]),
});

const figures = z.object({
  count: count.catch(1),
  first_seen: z.unknown().optional(),
  last_seen: z.unknown().optional(),
  owners: z.array(shown).catch([]),
  agents: z.array(z.object({ name: shown, count })).catch([]),
});

/** What a frictiond calls the entries of its own ledger that name no agent. */
const UNNAMED = "local";

/** An item has a ledger line's fields and is read as one. Undefined if it is no open signal. */
export function signalOf(item: unknown, member: string): FleetSignal | undefined {
  const entry = toEntry(item);
  if (typeof entry === "string" || entry.stamp) return undefined;
  const { count, first_seen, last_seen, owners, agents: listed } = figures.parse(item);
  const agents = new Map<string, number>();
  for (const agent of listed.length > 0 ? listed : [{ name: member, count }]) {
    // Agents of one name on two machines are two agents.
    const name = agent.name === member || agent.name === UNNAMED ? member : `${member}/${agent.name}`;
    countUnder(agents, name, agent.count);
  }
  return {
    kind: entry.kind,
    summary: shownText(entry.summary),
    severity: entry.severity,
    count,
    firstSeen: parseTime(first_seen),
    lastSeen: parseTime(last_seen),
    source: entry.source,
    tool: shownText(entry.tool),
    suggest: shownText(entry.suggest),
    detail: maskedStart(entry.detail, REPORT_LIMIT),
    owners,
    agents,
  };
}
