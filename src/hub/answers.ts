import { ANSWERS, answersInForce } from "../answers/answers.ts";
import type { Core } from "../core.ts";
import type { SentReply } from "../history/answer.ts";
import type { NewDecision } from "../history/decisions.ts";
import { mask } from "../text/secrets.ts";
import type { AnswersPage, Told } from "./protocol.ts";

/** A reason that resolved more signals than this names only those that its addressees reported last. */
const MOST_SIGNALS = 200;

/** Records what a machine's agents were told, and gives it the answers that stand, unless it has that `version`. */
export async function exchangeAnswers(
  core: Core,
  machine: string,
  version: string,
  told: readonly Told[],
): Promise<AnswersPage> {
  const { history } = core;
  // A machine drops what we leave out, so a history that can't be read must not look empty.
  await history.refreshOrThrow();
  await history.record(told.flatMap((one) => decisionOf(core, machine, one)));
  const kinds: readonly string[] = [...ANSWERS.kinds, "undo"];
  const latest = history.decisions.findLast(({ type }) => kinds.includes(type))?.id ?? "none";
  if (latest === version) return { version };
  const { replies, hints } = answersInForce(history, core.clock());
  return { version: latest, inForce: { hints, replies: replies.flatMap((reply) => partFor(machine, reply)) } };
}

/** A reply as that machine knows it: with its own agents alone, whose entries there were not pushed by anyone. */
function partFor(machine: string, reply: SentReply): SentReply[] {
  const own = reply.to.filter(({ author }) => author.pushedBy === machine);
  if (own.length === 0) return [];
  const to = own.map((one) => ({ ...one, author: { ...one.author, pushedBy: "" } }));
  const told = reply.told.filter((telling) => own.some(({ id }) => telling.to?.includes(id)));
  const signals = reply.signals.length > MOST_SIGNALS ? to.map(({ signal }) => signal) : reply.signals;
  return [{ ...reply, to, told, signals }];
}

/** A machine speaks only for its own agents. */
function decisionOf(
  { history, clock }: Core,
  machine: string,
  { type, id, by, answer, run, ...told }: Told,
): NewDecision[] {
  const { replies, hints } = history.fold(ANSWERS);
  const common = { id: `${id}@${machine}`, time: clock(), by: mask(by), answer, run, claim: "" };
  if (type === "shown") return hints.has(answer) ? [{ type, ...common, signals: [] }] : [];
  const own = replies.get(answer)?.to.filter(({ id, author }) => author.pushedBy === machine && told.to?.includes(id));
  if (!own?.length) return [];
  const signals = [...new Set(own.map(({ signal }) => signal))];
  return [{ type, ...common, signals, to: own.map(({ id }) => id), session: told.session && mask(told.session) }];
}
