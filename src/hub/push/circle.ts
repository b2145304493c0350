import { FrictionError } from "../../errors.ts";
import type { State, StateDocument } from "../../state/state.ts";
import { fingerprintOf, type Greeting, HUB_ID, onwardOf } from "../protocol.ts";
import type { Remote } from "./remote.ts";

/** Each hop gives an entry a new identity, so one that came back to its hub would go round for ever. */
export class CircleGuard {
  readonly #remote: Remote;
  readonly #state: State;
  readonly #ledger: string;
  readonly #onward: StateDocument<string[]>;

  constructor(remote: Remote, state: State, ledger: string) {
    [this.#remote, this.#state, this.#ledger, this.#onward] = [remote, state, ledger, onwardOf(ledger)];
  }

  /** Throws if what we push would come back to us. Otherwise notes where it goes, for those who push here. */
  async check(known: Greeting): Promise<void> {
    // A machine that is no hub has nothing to lose yet, and may have nowhere to keep state.
    await this.#admit(known, await this.#state.read(HUB_ID)).catch((error) => {
      if (error instanceof Circle) throw error;
    });
    // Noted first and asked afterwards, so that of two hubs that start together at least one hears of the other.
    const hubId = await this.#state.read(HUB_ID);
    if (hubId) await this.#admit(await this.#remote.greet(), hubId);
  }

  async #admit({ follows, onward }: Greeting, hubId: string): Promise<void> {
    const reached = [...follows.slice(0, 1), ...onward];
    if (reached.includes(fingerprintOf(hubId, this.#ledger))) {
      throw new Circle(
        `The hub at ${this.#remote.url} pushes to this one, directly or through others, so entries would go round in a circle. Push one way only. If it has stopped for good, delete onward-*.json from the state folder of each of those hubs.`,
      );
    }
    const noted = await this.#state.read(this.#onward);
    if (reached.every((hub) => noted.includes(hub))) return;
    // Never taken back, since entries that have gone there stay there.
    await this.#state.update(this.#onward, (kept) => [...new Set([...kept, ...reached])]);
  }
}

class Circle extends FrictionError {}
