import { narrowed } from "../backlog/filter.ts";
import { type Narrowings, narrowingsIn } from "../backlog/filter-table.ts";
import { type LatestDetail, listedDetail } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import type { Member } from "../config/schema.ts";
import type { Core } from "../core.ts";
import { messageOf } from "../errors.ts";
import { startPace } from "../pace.ts";
import { mask } from "../text/secrets.ts";
import { SECOND } from "../text/time.ts";
import { number } from "../text/words.ts";
import type { AskMember, FleetSignal, MemberBacklog } from "./member.ts";
import { merge } from "./merge.ts";

const CACHE_MS = 30 * SECOND;

export interface Rollup {
  /** In no order. */
  signals: FleetSignal[];
  reached: string[];
  unreachable: string[];
  /** Why a member was not reached, or gave less than it has. */
  warnings: string[];
  cached: boolean;
}

type Answer = { name: string; backlog: MemberBacklog; cause?: undefined } | { name: string; cause: string };

/** The open signals of every member, merged with our own. Theirs are cached; ours are always current. */
export class Fleet {
  readonly #core: Core;
  readonly #ask: AskMember;
  #round: { question: string; answers: Promise<Answer[]>; endedAt?: number } | undefined;

  constructor(core: Core, ask: AskMember) {
    this.#core = core;
    this.#ask = ask;
  }

  async rollup(force = false, filter: Narrowings = {}): Promise<Rollup> {
    // Only a member can narrow its signals, except by agent: their names in the fleet are ours.
    const narrowings = Object.fromEntries(narrowingsIn({ ...filter, agent: undefined }));
    const { members } = this.#core.settings.fleet;
    if (members.length === 0) return { signals: [], reached: [], unreachable: [], warnings: [], cached: false };
    const round = this.#roundFor(members, narrowings, force);
    const cached = round.endedAt !== undefined;
    const answers = await round.answers;
    const reached = answers.filter((answer) => answer.cause === undefined);

    // A ledger that we follow is whole and current, so it stands for the member of its name while we can read it.
    const isRead = (name: string) =>
      this.#core.backlog.ledgers.some(({ name: ours, store }) => {
        return ours === name && store.health().exists && !store.health().error;
      });
    const counted = reached.filter(({ name }) => !isRead(name));
    const ours = await this.#ownSignals(
      counted.map(({ name }) => name),
      narrowings,
    );
    return {
      signals: merge([...ours, ...counted.flatMap(({ backlog }) => backlog.signals)]),
      reached: reached.map(({ name }) => name),
      unreachable: answers.filter(({ cause }) => cause !== undefined).map(({ name }) => name),
      warnings: [
        ...answers.flatMap(({ name, cause }) => (cause === undefined ? [] : `${name} is unreachable: ${cause}`)),
        ...counted.flatMap(({ name, backlog }) => shortfallsOf(name, backlog)),
      ],
      cached,
    };
  }

  /** Callers share a round that is under way, forced or not. */
  #roundFor(listed: Member[], narrowings: Narrowings, force: boolean) {
    const { clock } = this.#core;
    const question = JSON.stringify([listed, narrowings]);
    const last = this.#round?.question === question ? this.#round : undefined;
    if (last && (last.endedAt === undefined || (!force && clock() - last.endedAt < CACHE_MS))) return last;
    const answers = Promise.all(listed.map((member) => this.#answerOf(member, narrowings)));
    const round = { question, answers, endedAt: undefined as number | undefined };
    void answers.then(() => {
      round.endedAt = clock();
    });
    this.#round = round;
    return round;
  }

  #answerOf(member: Member, narrowings: Narrowings): Promise<Answer> {
    return this.#ask(member, narrowings).then(
      (backlog) => ({ name: member.name, backlog }),
      (error) => ({ name: member.name, cause: mask(messageOf(error)) }),
    );
  }

  async #ownSignals(countedElsewhere: string[], narrowings: Narrowings): Promise<FleetSignal[]> {
    const { backlog } = this.#core;
    const doubled = new Set(backlog.ledgers.filter(({ name }) => countedElsewhere.includes(name)));
    const whole = new View(backlog, doubled.size > 0 ? ({ ledger }) => !doubled.has(ledger) : undefined);
    const view = narrowed(whole, narrowings);
    const open = view.signals().filter((signal) => signal.open);
    const signals = open.map(({ subject, severity, count, firstSeen, lastSeen, tool, suggest, ...signal }) => ({
      kind: subject.kind,
      summary: subject.summary,
      severity,
      count,
      firstSeen,
      lastSeen,
      source: signal.newest.origin.source,
      tool,
      suggest,
      detail: "",
      owners: [...signal.owners],
      agents: new Map(signal.agents),
    }));
    const latest = await view.latest(open);
    const pace = startPace();
    for (const [index, signal] of signals.entries()) {
      signal.detail = listedDetail(latest[index] as LatestDetail);
      if (pace.due()) await pace.rest();
    }
    return signals;
  }
}

function shortfallsOf(name: string, { signals, total, warnings }: MemberBacklog): string[] {
  const own = warnings.map((warning) => `${name}: ${warning}`);
  if (total <= signals.length) return own;
  return [`${name} gave only ${number(signals.length)} of its ${number(total)} signals.`, ...own];
}
