import { useState } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";
import { Keys } from "./keys.tsx";

/** Whether the promise that some work returned has yet to settle, and a way to start work unless it has. */
export function useBusy(): [isBusy: boolean, start: (work: () => unknown) => void] {
  const [isBusy, setBusy] = useState(false);
  function start(work: () => unknown): void {
    const result = !isBusy && work();
    if (!(result instanceof Promise)) return;
    setBusy(true);
    void result.finally(() => setBusy(false));
  }
  return [isBusy, start];
}

interface Props {
  label: string;
  icon?: IconName;
  /** Its shortcut. */
  hint?: string;
  look?: "primary" | "quiet" | "icon";
  type?: "submit";
  disabled?: boolean;
  autofocus?: boolean;
  /** It is also busy, and takes no click, until a promise from `onClick` settles. */
  isBusy?: boolean;
  onClick?: () => unknown;
}

export function Button({ label, icon, hint, look, type, isBusy, onClick, ...rest }: Props) {
  const [isWorking, start] = useBusy();
  return (
    <button
      {...rest}
      type={type ?? "button"}
      class={look ? `button is-${look}` : "button"}
      title={look === "icon" ? label : undefined}
      aria-busy={isBusy || isWorking || undefined}
      // The second half of a double click would land on whichever row took this one's place.
      onClick={({ detail }) => detail < 2 && onClick && start(onClick)}
    >
      {icon && <Icon name={icon} />}
      <span class={look === "icon" ? "unseen" : "label"}>{label}</span>
      {hint && (
        <span class="hint" aria-hidden="true">
          <Keys keys={hint} />
        </span>
      )}
    </button>
  );
}
