import { z } from "zod";
import type { EntryItem } from "../../src/backlog/entry-item.ts";
import type { Item } from "../../src/backlog/list.ts";
import { KINDS, SEVERITIES, SOURCES } from "../../src/ledger/entry.ts";
import { PLACE_ROWS, type PlaceOnLine } from "../../src/ledger/place.ts";

const text = z.string();
const time = z.string().describe('ISO 8601 in UTC, or ""');

export const failure = z.object({ error: text });
export const warnings = z.array(text).describe("Why this answer may be incomplete or stale");
export const signalId = z
  .string()
  .regex(/^t?[0-9a-f]{8,16}$/i, "expected a signal's id, 8 to 16 hex digits, or a theme's");

const common = {
  id: text.describe("The signal's id"),
  kind: z.enum(KINDS),
  summary: text,
  severity: z.enum(SEVERITIES),
  tool: text,
  suggest: text,
  detail: text,
  resolved_at: time,
  resolved_by: text,
  resolved_reason: text,
  issue_url: text,
};

export const item = z.object({
  ...common,
  source: text,
  count: z.int(),
  first_seen: time,
  last_seen: time,
  agents: z.array(z.object({ name: text, count: z.int() })),
  owners: z.array(text),
  regressed: z.boolean(),
  muted: z.boolean(),
  assignee: text,
  dropped: z.int().describe("How many of its entries are no longer in their ledger"),
}) satisfies z.ZodType<Item>;

export const plot = z.object({ from: time, to: time, counts: z.array(z.int()) });

const place = Object.fromEntries(
  PLACE_ROWS.map(({ key, isList }) => [key, isList ? z.array(text) : text]),
) as unknown as {
  [Key in keyof PlaceOnLine]: z.ZodType<PlaceOnLine[Key]>;
};

export const entry = z.object({
  ...common,
  entry_id: text,
  ts: time,
  source: z.enum(SOURCES),
  resolution_owner: text,
  agent: text,
  ...place,
}) satisfies z.ZodType<EntryItem>;

/** The part of a route's schema that says what it does and answers. */
export const described = <Answer>(summary: string, answer: Answer) => ({
  summary,
  response: { 200: answer, default: failure },
});
