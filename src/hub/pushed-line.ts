import { withFields } from "../ledger/amend.ts";
import { serialise } from "../ledger/compose.ts";
import { NotAnEntry } from "../ledger/new-lines.ts";
import { parseLine } from "../ledger/parse.ts";
import type { NewLine } from "../ledger/store.ts";
import { OPERATOR, PUSHED_ID, type PushedLine, pushIdOf } from "./protocol.ts";

/** A field that we set or repeat, also if its name is written with escapes. */
const MAY_CLASH = /pushed_by|push_id|issue_url|\\u00[5-7]/;

/** Returns the function that makes a machine's pushed line into the one to store: as it came, plus who pushed it. */
export function storedFormFor(machine: string): (line: PushedLine) => string {
  const mark = machine === OPERATOR ? {} : { pushed_by: machine };
  const opening = `,${serialise({ ...mark, push_id: "" }).slice(1, -2)}`;
  const closing = `${serialise([pushIdOf(machine, "")]).slice(2, -1)}}`;
  return ({ id, text }) => {
    if (id === "") return text;
    // The store checks the result, and refuses it if the line was no entry.
    if (text.endsWith("}") && !MAY_CLASH.test(text)) return text.slice(0, -1) + opening + id + closing;
    const entry = parseLine(text);
    if (typeof entry === "string") return text;
    // Closing a linked issue resolves its whole signal, which is beyond a machine's reach.
    const unlinked = machine !== OPERATOR && entry.issueUrl && { sent_issue_url: entry.issueUrl };
    return withFields(text, { ...unlinked, ...mark, push_id: pushIdOf(machine, id) });
  };
}

export function* linesToStore(machine: string, pushed: Iterable<PushedLine>): Generator<NewLine> {
  const storedForm = storedFormFor(machine);
  let number = 0;
  for (const line of pushed) {
    number++;
    if (!PUSHED_ID.test(line.id) && !(line.id === "" && machine === OPERATOR)) {
      throw new NotAnEntry(`Line ${number} must start with an id and a tab.`);
    }
    yield { text: storedForm(line) };
  }
}
