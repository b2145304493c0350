import { z } from "zod";

export const keys = z.array(z.int().min(0)).describe("Entries, by their keys on the hub");

export const action = z.object({
  type: z.enum(["resolve", "reopen"]),
  stamp: z.object({ at: z.string().min(1), by: z.string(), reason: z.string() }).describe("The one set, or undone"),
  keys,
});

export const greeting = z.object({
  machine: z.string(),
  follows: z.array(z.string()),
  onward: z.array(z.string()).default([]),
});
export const missing = z.object({ missing: keys });
export const added = z.object({ added: z.int() });
export const changed = z.object({ changed: z.int() });
export const logPage = z.object({
  actions: z.array(action),
  cursor: z.string(),
  more: z.boolean(),
  restarted: z.boolean().describe("The cursor was not of this log, so the page is its first"),
});
