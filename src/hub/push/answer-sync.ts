import { memo, recall, revise } from "../../capture/memo.ts";
import type { AnswersInForce, Hint, SentReply } from "../../history/answer.ts";
import { fileHistory } from "../../history/file-history.ts";
import { type Fold, History } from "../../history/history.ts";
import type { State } from "../../state/state.ts";
import type { Clock } from "../../text/time.ts";
import { MOST_TOLD, type Told } from "../protocol.ts";
import type { Remote } from "./remote.ts";

/** What a reply was told to is left out, since that changes here first. */
const formOf = (answer: SentReply | Hint) => JSON.stringify({ ...answer, told: undefined });

/** For each hub, the form in which it last gave each answer. */
const RELAYED: Fold<Map<string, Map<string, string>>, "relay"> = {
  kinds: ["relay"],
  start: () => new Map(),
  step(hubs, { hub, gone, replies, hints }) {
    const forms = hubs.get(hub) ?? new Map<string, string>();
    hubs.set(hub, forms);
    for (const id of gone) forms.delete(id);
    for (const answer of [...replies, ...hints]) forms.set(answer.id, formOf(answer));
  },
};

/** By hub, the last telling that it has had. Without the note they are sent again, and count once. */
const LAST_SENT = memo<string>("tellings-sent");

/** Copies a hub's replies and hints into this machine's history, where its agents find them, and says what they were told. */
export class AnswerSync {
  readonly #remote: Remote;
  readonly #state: State;
  readonly #clock: Clock;
  readonly #history: History;
  #version = "";

  constructor(remote: Remote, state: State, stateFolder: string, clock: Clock) {
    [this.#remote, this.#state, this.#clock] = [remote, state, clock];
    this.#history = new History(fileHistory(stateFolder, ["relay", "delivered", "shown", "reply", "resolve", "hint"]));
  }

  async exchange(): Promise<void> {
    const [history, { url }] = [this.#history, this.#remote];
    await history.refreshOrThrow();
    const known = history.fold(RELAYED).get(url) ?? new Map<string, string>();
    const last = history.withId((await recall(this.#state, LAST_SENT, url)) ?? "");
    const unsent = history.decisions
      .slice((last?.seq ?? -1) + 1)
      .flatMap((one): Told[] =>
        (one.type === "delivered" || one.type === "shown") && known.has(one.answer) ? [one] : [],
      );
    const told = unsent.slice(0, MOST_TOLD);
    const { version, inForce } = await this.#remote.answers(this.#version, told);
    if (inForce) await this.#take(inForce, known);
    this.#version = version;
    if (told.length > 0) await revise(this.#state, LAST_SENT, url, () => told.at(-1)?.id);
  }

  async #take({ replies, hints }: AnswersInForce, known: ReadonlyMap<string, string>): Promise<void> {
    // A hub on this machine may share this very history.
    const isNews = (answer: SentReply | Hint) =>
      !this.#history.withId(answer.id) && known.get(answer.id) !== formOf(answer);
    const ids = new Set([...replies, ...hints].map(({ id }) => id));
    const changes = {
      replies: replies.filter(isNews),
      hints: hints.filter(isNews),
      gone: [...known.keys()].filter((id) => !ids.has(id)),
    };
    if (Object.values(changes).every(({ length }) => length === 0)) return;
    await this.#history.record([
      { type: "relay", time: this.#clock(), by: "hub", signals: [], hub: this.#remote.url, ...changes },
    ]);
  }
}
