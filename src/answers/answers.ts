import type { AnswersInForce, Hint, SentReply } from "../history/answer.ts";
import type { Decision } from "../history/decisions.ts";
import type { Fold, History } from "../history/history.ts";
import { countUnder, listUnder } from "../maps.ts";
import { DAY } from "../text/time.ts";

/** A reply that no run has come for in this time is stale. */
export const REPLY_LIFE = 30 * DAY;

export interface Answers {
  /** By id, oldest first. */
  replies: Map<string, SentReply>;
  hints: Map<string, Hint>;
  /** By signal id, oldest first. Some may since have left `replies`. */
  repliesTo: Map<string, SentReply[]>;
}

const KINDS = ["reply", "resolve", "reopen", "delivered", "hint", "unhint", "merge", "split", "relay"] as const;

export const ANSWERS: Fold<Answers, (typeof KINDS)[number]> = {
  kinds: KINDS,
  start: () => ({ replies: new Map(), hints: new Map(), repliesTo: new Map() }),
  step(answers, decision) {
    const { replies, hints } = answers;
    const { id, time, by, signals } = decision;
    switch (decision.type) {
      case "reply":
        return addReply(answers, { id, time, by, signals, text: decision.text, to: decision.to, told: [] });
      case "resolve": {
        const { to, reason: text, at: resolvedAt } = decision;
        return to && text ? addReply(answers, { id, time, by, signals, text, to, resolvedAt, told: [] }) : undefined;
      }
      case "reopen":
        return withdrawReasons(answers, decision);
      case "delivered": {
        const { answer, run, to, session } = decision;
        return void replies.get(answer)?.told.push({ answer, run, to, session });
      }
      case "hint": {
        const { text, when, wordings, replaces, apart } = decision;
        for (const old of replaces) hints.delete(old);
        return void hints.set(id, { id, time, by, signals, text, when, wordings, apart });
      }
      case "unhint":
        for (const old of decision.hints) hints.delete(old);
        return;
      case "merge":
      case "split":
        return decision.byAgent ? undefined : followTheme(hints, decision);
      case "relay":
        for (const gone of decision.gone) if (!hints.delete(gone)) replies.delete(gone);
        for (const hint of decision.hints) hints.set(hint.id, hint);
        for (const reply of decision.replies) {
          addReply(answers, { ...reply, told: replies.get(reply.id)?.told ?? [...reply.told] });
        }
    }
  },
};

function addReply({ replies, repliesTo }: Answers, reply: SentReply): void {
  replies.set(reply.id, reply);
  for (const id of reply.signals) listUnder(repliesTo, id, reply);
}

/** An agent must not hear that something is resolved when it no longer is. */
function withdrawReasons({ replies, repliesTo }: Answers, { signals, removed }: Decision<"reopen">): void {
  const [reopened, stamps] = [new Set(signals), new Set(removed.map(({ stamp }) => stamp.at))];
  for (const reply of new Set(signals.flatMap((id) => repliesTo.get(id) ?? []))) {
    if (!stamps.has(reply.resolvedAt ?? "")) continue;
    reply.signals = reply.signals.filter((id) => !reopened.has(id));
    reply.to = reply.to.filter(({ signal }) => !reopened.has(signal));
    if (reply.to.length === 0) replies.delete(reply.id);
  }
}

/** A hint stays with the signal that the operator named, and follows later merges and splits. */
function followTheme(hints: Map<string, Hint>, { type, signals: moved }: Decision<"merge" | "split">): void {
  for (const hint of hints.values()) {
    const { signals, apart = [] } = hint;
    if (!moved.some((id) => signals.includes(id))) continue;
    const isLeaving = (id: string) => id !== signals[0] && (moved.includes(signals[0] as string) || moved.includes(id));
    const parts =
      type === "merge"
        ? { signals: [...new Set([...signals, ...moved])], apart: apart.filter((id) => !moved.includes(id)) }
        : { signals: signals.filter((id) => !isLeaving(id)), apart: [...apart, ...signals.filter(isLeaving)] };
    hints.set(hint.id, { ...hint, ...parts });
  }
}

export function answersInForce(history: History, now: number): AnswersInForce {
  const { replies, hints } = history.fold(ANSWERS);
  return { replies: [...replies.values()].filter(({ time }) => now - time < REPLY_LIFE), hints: [...hints.values()] };
}

/** The replies to any of these signals, oldest first. */
export function repliesTo(history: History, signals: readonly string[]): SentReply[] {
  const { replies, repliesTo } = history.fold(ANSWERS);
  const found = new Set(signals.flatMap((id) => repliesTo.get(id)?.filter((one) => one.signals.includes(id)) ?? []));
  return [...found].filter((reply) => replies.get(reply.id) === reply).sort((a, b) => a.time - b.time);
}

/** The signals whose reply these decisions have sent, delivered or taken back. */
export function signalsReplied(history: History, decisions: readonly Decision[]): string[] {
  return decisions.flatMap((one) => {
    const about = history.withId(one.type === "undo" ? one.undoes : one.type === "delivered" ? one.answer : one.id);
    return about?.type === "reply" || (about?.type === "resolve" && one.type === "delivered") ? about.signals : [];
  });
}

/** "waiting", "delivered", or "delivered to 1 of 3 agents". */
export function progressOf({ to, told }: SentReply): string {
  const served = new Set(told.flatMap((telling) => telling.to ?? []));
  const count = (addressees: typeof to) =>
    new Set(addressees.map(({ author }) => `${author.pushedBy}/${author.repo}/${author.agent}`)).size;
  const [some, all] = [count(to.filter(({ id }) => served.has(id))), count(to)];
  return some === 0 ? "waiting" : some === all ? "delivered" : `delivered to ${some} of ${all} agents`;
}

/** How many runs were shown each hint, by its id. */
export const TIMES_SHOWN: Fold<Map<string, number>, "shown"> = {
  kinds: ["shown"],
  start: () => new Map(),
  step: (counts, { answer }) => countUnder(counts, answer),
};
