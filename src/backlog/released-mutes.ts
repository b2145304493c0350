import type { MuteRule, NewDecision } from "../history/decisions.ts";
import type { History } from "../history/history.ts";
import { KINDS } from "../ledger/entry.ts";
import { hashText } from "../ledger/hash.ts";
import type { State, StateDocument } from "../state/state.ts";
import { MASK } from "../text/secrets.ts";
import { matchForm } from "./match.ts";
import { aboutRules, type Mute } from "./mutes.ts";
import { shownSummary, signalId } from "./signal.ts";

/** Where 0.1.0 and 0.2.0 kept mutes. */
const RELEASED_MUTES: StateDocument<Mute[]> = {
  name: "mutes",
  version: 1,
  empty: [],
  hasShape: (value) => Array.isArray(value) && value.every((mute) => typeof mute?.value === "string"),
};

/** Moves released mutes into the history. The ids come from the mutes, so a move that is repeated adds nothing. */
export async function migrateMutes(state: State, history: History): Promise<void> {
  const mutes = await state.read(RELEASED_MUTES);
  if (mutes === RELEASED_MUTES.empty) return;
  const decisions = mutes.map((mute): NewDecision => {
    const { by, since: time, until } = mute;
    return {
      type: "mute",
      id: `mute-${hashText(JSON.stringify(mute))}`,
      time,
      by,
      until,
      ...aboutRules([asShownNow(mute)]),
    };
  });
  await history.record(decisions);
  await state.remove(RELEASED_MUTES.name);
}

/** A signal's id comes from its summary as shown, so a rule follows its signal if its label is shown in the same way. */
function asShownNow({ type, value, label: old }: MuteRule): MuteRule {
  const label = shownSummary(old);
  const isLoose = old.includes(MASK) || undefined;
  if (type === "text") return { type, value: matchForm(label), label, isLoose };
  const kind = KINDS.find((one) => signalId(one, old) === value);
  return { type, value: kind ? signalId(kind, label) : value, label, isLoose };
}
