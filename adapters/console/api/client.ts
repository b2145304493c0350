import { firstCommand, type Reply } from "../../../src/reply.ts";
import { session, signOut } from "./session.ts";

interface Call {
  method?: "POST" | "PATCH";
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  signal?: AbortSignal;
  /** A token to try, in place of the session's. */
  token?: string;
}

export class Unanswered extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Rejects with words for the operator, and signs out when the session's token is refused. */
export async function send(path: string, { method, query = {}, body, signal, token }: Call = {}): Promise<Response> {
  const bearer = token ?? session.value.token;
  if (!bearer) throw new Error("Sign in first.");
  const refuse = (problem: string, isToken: boolean) => {
    if (isToken && bearer === session.value.token) signOut(problem);
    return new Error(problem);
  };
  if (/[^!-~]/.test(bearer)) throw refuse("That is not a token: it holds a space or a character outside ASCII.", true);

  const url = new URL(`api/friction${path}`, location.href);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, String(value));
  const headers = { authorization: `Bearer ${bearer}`, ...(method && { "content-type": "application/json" }) };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Unanswered('The server did not answer. Check that "friction serve" is running.');
  });
  if (response.ok) return response;
  const answer: { error?: string } = await response.json().catch(() => ({}));
  throw refuse(answer.error ?? `The server answered ${response.status}.`, response.status === 401);
}

export const request = async <T>(path: string, call?: Call): Promise<T> => (await send(path, call)).json();

export type Answer<Data> = Reply & { data: Data };

export const wordsOf = ({ blocks }: Reply): string =>
  blocks.flatMap((block) => ("text" in block ? [block.text] : [])).join(" ");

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
