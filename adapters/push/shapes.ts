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
  answers: z.boolean().default(false),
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

const name = z.string().max(1024);
const telling = z.object({ answer: name, run: name, to: z.array(name).optional(), session: name.optional() });
export const told = telling.extend({ type: z.enum(["delivered", "shown"]), id: name, by: name });

const [text, texts] = [z.string(), z.array(z.string())];
const written = z.object({ id: text, time: z.number(), by: text, text, signals: texts });
const author = z.object({
  ...{ agent: text, repo: text, workspace: text, sentBy: text, pushedBy: text, isAnonymous: z.boolean() },
  ledger: z.object({ role: z.enum(["own", "vents", "other"]), location: text }),
});
const addressee = z.object({ id: text, author, sessions: texts, signal: text, summary: text, reportedAt: z.number() });
export const answersPage = z.object({
  version: text,
  inForce: z
    .object({
      replies: z.array(written.extend({ to: z.array(addressee), resolvedAt: text.optional(), told: z.array(telling) })),
      hints: z.array(written.extend({ when: text.optional(), wordings: texts, apart: texts.optional() })),
    })
    .optional()
    .describe("Absent if the machine has this version"),
});
