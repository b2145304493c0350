import { firstCommand, type Reply } from "../../../src/reply.ts";
import { inert } from "../../../src/text/inert.ts";
import { MINUTE, SECOND } from "../../../src/text/time.ts";
import { Store } from "../store.ts";
import { dropToken, session } from "./session.ts";

/** A large change may really take long, so the operator is told well before a request is given up. */
const OVERDUE_MS = 7 * SECOND;
const GIVE_UP_MS = MINUTE;

const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

interface Call {
  method?: "POST" | "PATCH";
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  signal?: AbortSignal;
  /** A token to try, in place of the session's. */
  token?: string;
}

export class Unanswered extends Error {}

function unanswered(): never {
  throw new Unanswered('The server did not answer. Check that "friction serve" is running.');
}

/** How many requests are still waiting, long after they were sent. */
export const overdue = new Store(0);

/** Rejects with words for the operator, and signs out when the session's token is refused. */
export async function send(path: string, { method, query = {}, body, signal, token }: Call = {}): Promise<Response> {
  const bearer = token ?? session.value.token;
  if (!bearer) throw new Error("Sign in first.");
  const refuse = (problem: string, isToken: boolean) => {
    if (isToken && bearer === session.value.token) dropToken(problem);
    return new Error(problem);
  };
  if (/[^!-~]/.test(bearer)) throw refuse("That is not a token: it holds a space or a character outside ASCII.", true);

  const url = new URL(`api/friction${path}`, location.href);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, String(value));
  const headers = {
    authorization: `Bearer ${bearer}`,
    "time-zone": TIME_ZONE,
    ...(method && { "content-type": "application/json" }),
  };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body), signal }).catch(unanswered);
  if (response.ok) return response;
  const answer: { error?: string } = await response.json().catch(() => ({}));
  throw refuse(answer.error ?? `The server answered ${response.status}.`, response.status === 401);
}

/** Every text in the answer is made inert here, so that no agent's words can reverse what follows them on the page. */
export async function request<T>(path: string, call?: Call): Promise<T> {
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    overdue.set(overdue.value + 1);
  }, OVERDUE_MS);
  try {
    const response = await send(path, { ...call, signal: AbortSignal.timeout(GIVE_UP_MS) });
    const text = await response.text().catch(unanswered);
    return JSON.parse(text, (_, value) => (typeof value === "string" ? inert(value) : value));
  } finally {
    clearTimeout(timer);
    if (isOverdue) overdue.set(overdue.value - 1);
  }
}

export type Answer<Data> = Reply & { data: Data };

export const wordsOf = ({ blocks }: Reply): string =>
  blocks.flatMap((block) => ("text" in block ? [block.text] : [])).join(" ");

export const headingOf = (reply: Reply): string => wordsOf({ ...reply, blocks: reply.blocks.slice(0, 1) });

/** Runs a /friction command. A reply that failed but has data is left for the caller to judge. */
export async function command<Data>(text: string, limit?: number): Promise<Answer<Data>> {
  const reply = await request<Answer<Data>>("/command", { method: "POST", body: { text, limit } });
  if (reply.data === undefined) throw new Error(wordsOf(reply));
  return reply;
}

/** Presses the first button of a reply: a preview's Confirm, or a resolve's Undo. */
export async function pressFirst<Data>(reply: Reply): Promise<Answer<Data>> {
  const text = firstCommand(reply);
  if (!text) throw new Error("There is nothing to confirm.");
  return done(await command<Data>(text));
}

export function done<Data>(reply: Answer<Data>): Answer<Data> {
  if (reply.outcome !== "done") throw new Error(wordsOf(reply));
  return reply;
}
