import type { Store } from "../ledger/store.ts";
import type { State } from "../state/state.ts";
import { digest } from "../text/digest.ts";
import { memo, revise } from "./memo.ts";
import type { Admit } from "./vent.ts";
import { type PastVent, REPEAT_WINDOW, type Refusal, refusalOf } from "./vent-limits.ts";

const RECENT_VENTS = memo<PastVent[]>("recent-vents");

/** For a database, which has no file to lock and look at: a vent first claims its turn in the shared state. */
export function admitToStore(store: Store, state: State): Admit {
  return async (text, vent, workspace) => {
    const claim = { ...vent, message: digest(vent.message) };
    let refusal: Refusal | undefined;
    await revise(state, RECENT_VENTS, workspace, (earlier = []) => {
      refusal = refusalOf(claim, earlier);
      return refusal ? earlier : [...earlier.filter(({ time }) => claim.time - time < REPEAT_WINDOW), claim];
    });
    if (refusal) return refusal;
    try {
      await store.append([{ text }]);
      return undefined;
    } catch (error) {
      await revise(state, RECENT_VENTS, workspace, (all) => all?.filter(({ message }) => message !== claim.message));
      throw error;
    }
  };
}
