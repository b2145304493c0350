import { mayBeOwnedBy, ownedBy } from "../backlog/ownership.ts";
import type { Agent } from "../capture/agent.ts";
import type { Addressee, AnswersInForce, SentReply } from "../history/answer.ts";
import type { NewDecision } from "../history/decisions.ts";
import { randomId } from "../ledger/compose.ts";
import { hashText } from "../ledger/hash.ts";
import { mask } from "../text/secrets.ts";
import { MINUTE } from "../text/time.ts";
import { REPLY_LIFE } from "./answers.ts";
import { type HintMatch, hintsForCalls, MOST_HINTS, type Trouble } from "./match.ts";
import type { AnswerSource } from "./source.ts";
import { hintText, replyText } from "./words.ts";

// What an agent's run has not been told yet. Every road to an agent asks here.

export interface Listener {
  agent: Agent;
  /** Stands for the run where the agent has no session, as an MCP server's process does. */
  standIn?: string;
  /** A subagent has a context of its own. */
  subagent?: string;
  /** It is at the start of a turn. */
  isStarting?: boolean;
}

/** An answer for a run, and the record that makes it told. */
export interface Due {
  text: string;
  record: Extract<NewDecision, { type: "delivered" | "shown" }> & { id: string };
}

/** Five of the longest fit within what harnesses take. The rest come with the next call. */
const MOST_REPLIES = 5;
/** Nothing tells us that a run has ended, but one that is at work comes for its reply sooner than this. */
const PRESUMED_ENDED = 10 * MINUTE;

const runOf = ({ agent, standIn, subagent }: Listener) =>
  hashText(
    [agent.name, agent.isNamed ? "" : agent.repo, agent.sessionId ?? standIn, subagent || ""].join("\0"),
  ).toString(36);

const signed = ({ agent }: Listener, now: number) => ({
  time: now,
  by: `agent:${mask(agent.name)}`,
  claim: randomId(),
});

/** Each run that reported the signal is due the reply. If one does not come for it, so is the agent's next run. */
function roleOf({ told, time }: SentReply, { id, sessions }: Addressee, listener: Listener, now: number) {
  const { agent, subagent, isStarting } = listener;
  if (agent.sessionId && sessions.includes(agent.sessionId)) return "reporter";
  const heard = told.filter(({ to }) => to?.includes(id)).map(({ session }) => session);
  const absent = heard.includes(undefined) ? [] : sessions.filter((session) => !heard.includes(session));
  const isNext = isStarting || !agent.sessionId || absent.includes("") || now - time > PRESUMED_ENDED;
  return absent.length > 0 && isNext && !subagent ? "next" : undefined;
}

export function dueReplies(replies: readonly SentReply[], listener: Listener, now: number): Due[] {
  const { agent } = listener;
  const [run, main] = [runOf(listener), runOf({ ...listener, subagent: undefined })];
  // This comes last of the checks, since setting it up is most of what a hook with nothing to say would spend here.
  let owns: ReturnType<typeof ownedBy> | undefined;
  const isOwn = ({ author }: Addressee) => {
    if (!mayBeOwnedBy(agent, author)) return false;
    owns ??= ownedBy(agent);
    return owns(author);
  };
  const due = replies.flatMap((reply): Due[] => {
    if (now - reply.time >= REPLY_LIFE || reply.told.some((told) => told.run === run || told.run === main)) return [];
    const own = reply.to.filter((one) => roleOf(reply, one, listener, now) && isOwn(one));
    const asReporter = own.find((one) => roleOf(reply, one, listener, now) === "reporter");
    const first = asReporter ?? own[0];
    if (!first) return [];
    const telling = { answer: reply.id, run, to: own.map(({ id }) => id), session: asReporter && agent.sessionId };
    const id = `${reply.id}.${asReporter ? run : first.id}`;
    const signals = [...new Set(own.map(({ signal }) => signal))];
    const record = { type: "delivered" as const, id, ...signed(listener, now), signals, ...telling };
    return [{ text: replyText(reply, first), record }];
  });
  return due.slice(0, MOST_REPLIES);
}

export function dueHints(matches: readonly HintMatch[], listener: Listener, now: number): Due[] {
  // A run that can't be told from the next had better hear a hint twice than the next miss it.
  const run = (listener.agent.sessionId ?? listener.standIn) ? runOf(listener) : randomId();
  return matches.map((match) => ({
    text: hintText(match),
    record: {
      type: "shown",
      id: `${match.hint.id}.${run}`,
      ...signed(listener, now),
      signals: [],
      answer: match.hint.id,
      run,
    },
  }));
}

export function dueAfterCalls(
  inForce: AnswersInForce,
  listener: Listener,
  troubles: readonly Trouble[],
  now: number,
): Due[] {
  const hints = troubles.length > 0 ? hintsForCalls(inForce.hints, troubles) : [];
  return [...dueReplies(inForce.replies, listener, now), ...dueHints(hints, listener, now)];
}

/**
 * Records these as told, and returns the texts that are the caller's to pass on. Two processes may record the same one at
 * once. The history keeps the first of an id, so the one whose `claim` it kept tells it.
 */
export async function claim(source: AnswerSource, due: readonly Due[]): Promise<string[]> {
  if (due.length === 0) return [];
  const history = await source.history(due.map(({ record }) => record));
  const untold = due.filter(({ record }) => !history.withId(record.id));
  const ofType = (type: string) => untold.filter(({ record }) => record.type === type);
  const chosen = [...ofType("delivered"), ...ofType("shown").slice(0, MOST_HINTS)];
  await history.record(chosen.map(({ record }) => record));
  const isOurs = ({ record }: Due) => (history.withId(record.id) as { claim?: string })?.claim === record.claim;
  return chosen.filter(isOurs).map(({ text }) => text);
}
