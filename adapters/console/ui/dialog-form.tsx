import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { REASON_LIMIT } from "../../../src/ledger/entry.ts";
import { Button, useBusy } from "./button.tsx";
import { closeDialog } from "./dialog.tsx";

interface Props<Given> {
  label: string;
  disabled?: boolean;
  /** Returns whether it worked. If not, the dialog stays open with all that was typed. */
  onSubmit(given: Given): Promise<boolean>;
}

/** The fields and buttons of a dialog that changes something. `onSubmit` reads the fields by name. */
export function DialogForm(props: Props<(name: string) => string> & { children?: ComponentChildren }) {
  const { label, disabled, onSubmit, children } = props;
  const form = useRef<HTMLFormElement>(null);
  const [isBusy, start] = useBusy();
  useEffect(() => {
    const first = form.current?.querySelector<HTMLElement>("input, textarea, [type=submit]");
    if (!form.current?.contains(document.activeElement)) first?.focus();
  }, [disabled]);
  async function submit(): Promise<void> {
    const fields = new FormData(form.current ?? undefined);
    // Another dialog may have taken this one's place while the answer was on its way.
    if ((await onSubmit((name) => String(fields.get(name) ?? "").trim())) && form.current) closeDialog();
  }
  return (
    <form
      ref={form}
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        start(submit);
      }}
    >
      {children}
      <div class="buttons is-end">
        <Button label={isBusy ? "Close" : "Cancel"} onClick={closeDialog} />
        <Button label={label} look="primary" type="submit" disabled={disabled} isBusy={isBusy} />
      </div>
    </form>
  );
}

export const ReasonField = () => (
  <label class="field">
    Reason (optional)
    <input name="reason" autofocus maxLength={REASON_LIMIT} placeholder="What fixed it?" autocomplete="off" />
  </label>
);
