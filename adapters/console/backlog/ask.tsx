import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clip } from "../../../src/text/clip.ts";
import { plural } from "../../../src/text/words.ts";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { DialogForm, ReasonField } from "../ui/dialog-form.tsx";
import type { Chosen } from "./selection.ts";
import type { Triage } from "./triage.ts";

/** An action that may be confirmed in a dialog, where it can have fields. */
export interface Question {
  verb: string;
  fields?: ComponentChildren;
  act(chosen: Chosen, field: (name: string) => string): Promise<boolean>;
}

/** Shows how many signals an action will touch. It can't be confirmed until they have been counted. */
export const ask = (question: Question, chosen: Chosen | Promise<Chosen>): void =>
  showDialog(<Ask {...question} given={chosen} />);

function Ask({ verb, fields, act, given }: Question & { given: Chosen | Promise<Chosen> }) {
  const [chosen, setChosen] = useState(given instanceof Promise ? undefined : given);
  // Whoever counts them reports a failure.
  useEffect(() => void Promise.resolve(given).then(setChosen, () => {}), [given]);
  const [first, second] = chosen?.targets ?? [];
  return (
    <Dialog title={chosen ? `${verb} ${plural(chosen.targets.length, "signal")}?` : "Counting the signals…"}>
      {first?.row && !second && <p class="muted">{clip(first.row.summary, 200)}</p>}
      <DialogForm label={verb} disabled={!first} onSubmit={(field) => act(chosen as Chosen, field)}>
        {fields}
      </DialogForm>
    </Dialog>
  );
}

/** With `seen`, an entry that arrives while the reason is typed stays open. */
export function resolving(triage: Triage, seen?: Chosen): Question {
  const fixed = seen && triage.asOfNow(seen);
  return {
    verb: "Resolve",
    fields: <ReasonField />,
    act: async (chosen, field) => triage.resolve((await fixed) ?? chosen, field("reason")),
  };
}

export const assigning = (triage: Triage): Question => ({
  verb: "Assign",
  fields: (
    <label class="field">
      Name
      <input name="to" autofocus required pattern=".*\S.*" maxLength={80} />
    </label>
  ),
  act: (chosen, field) => triage.assign(chosen, field("to")),
});
