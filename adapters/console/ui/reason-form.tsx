import { useEffect, useRef } from "preact/hooks";
import { REASON_LIMIT } from "../../../src/ledger/entry.ts";
import { Button } from "./button.tsx";
import { closeDialog } from "./dialog.tsx";

interface Props {
  label: string;
  disabled?: boolean;
  onSubmit(reason: string): unknown;
}

/** The foot of a dialog that resolves something. */
export function ReasonForm({ label, disabled, onSubmit }: Props) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  function submit(event: Event): void {
    event.preventDefault();
    const reason = field.current?.value.trim() ?? "";
    closeDialog();
    onSubmit(reason);
  }
  return (
    <form class="stack" onSubmit={submit}>
      <label class="field">
        Reason (optional)
        <input ref={field} autofocus maxLength={REASON_LIMIT} placeholder="What fixed it?" autocomplete="off" />
      </label>
      <div class="buttons is-end">
        <Button label="Cancel" onClick={closeDialog} />
        <Button label={label} look="primary" type="submit" disabled={disabled} />
      </div>
    </form>
  );
}
