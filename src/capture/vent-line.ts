import { FrictionError } from "../errors.ts";
import { randomId, serialise } from "../ledger/compose.ts";
import { type Entry, LINE_LIMIT, OWNERS, type Owner } from "../ledger/entry.ts";
import { toEntry } from "../ledger/parse.ts";
import { placeToWrite } from "../ledger/place.ts";
import { mask } from "../text/secrets.ts";
import { formatTime } from "../text/time.ts";
import type { Agent } from "./agent.ts";
import { VENT_TYPES, type VentType } from "./vent-types.ts";

export interface Vent {
  message: string;
  owner?: Owner;
  type?: VentType;
}

/** A resolve adds its stamp to the line, which must still be within the limit then. */
const ROOM_FOR_STAMP = 4096;

/** The vent as it will be written: masked, and with a last line that names an owner taken off. */
export function readVent({ message, owner, type }: Vent): Vent {
  refuseOversized(message);
  const text = message.trim();
  const lastLine = text.lastIndexOf("\n") + 1;
  const named = ownerNamedBy(text.slice(lastLine));
  return {
    message: mask(named ? text.slice(0, lastLine).trimEnd() : text),
    owner: owner ?? (type && VENT_TYPES[type]) ?? named,
    type,
  };
}

/** The entry that a vent reads back as. Undefined if it is empty. */
export function ventEntry({ message, owner }: Vent): Entry | undefined {
  const entry = toEntry({ message, resolution_owner: owner });
  return typeof entry === "string" ? undefined : entry;
}

export function ventLine({ message, owner, type }: Vent, agent: Agent, now: number): string {
  const line = serialise({
    timestamp: formatTime(now),
    message,
    resolution_owner: owner,
    type,
    ...placeToWrite(agent, mask),
    agent: mask(agent.name),
    sent_by: agent.sentBy,
    entry_id: randomId(),
  });
  refuseOversized(line);
  return line;
}

function refuseOversized(text: string): void {
  if (Buffer.byteLength(text) + ROOM_FOR_STAMP <= LINE_LIMIT) return;
  throw new FrictionError("The message would pass a ledger line's limit of 1 MiB. Say it in a few sentences.");
}

function ownerNamedBy(line: string): Owner | undefined {
  const words = line.length > 80 ? "" : line.toLowerCase().replace(/[\s*`_.!-]/g, "");
  const given = /^(?:owner|type|resolution(?:owner)?):(?:type)?(\w+)$/.exec(words)?.[1];
  const byType = Object.entries(VENT_TYPES).find(([type]) => type === `Type${given}`);
  return OWNERS.find((owner) => owner === given) ?? byType?.[1];
}
