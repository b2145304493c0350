import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../src/errors.ts";
import { createQueue } from "../../../src/files/queue.ts";
import { clip } from "../../../src/text/clip.ts";
import { SECOND } from "../../../src/text/time.ts";
import { command, done, headingOf, overdue, Unanswered } from "../api/client.ts";
import { reconnected } from "../api/events.ts";
import { Store, useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { useActions } from "./actions.ts";

const SHOWN_MS = 8 * SECOND;
const OVERDUE = 'The server has not answered yet. If it is stuck, restart "friction serve".';

interface Notice {
  text: string;
  error?: unknown;
  /** The command behind its Undo button. */
  undo?: string;
}

const notice = new Store<Notice | undefined>(undefined);

/** `undo` offers to take the action back. A resolve's stamp names it, whatever was done in another tab since. */
export const tell = (text: string, undo?: true | { at: string }): void =>
  notice.set({ text, undo: undo && (undo === true ? "undo" : `undo at:${undo.at}`) });

export const quoted = (text: string): string => `“${clip(text, 60)}”`;

export const complain = (error: unknown): void => notice.set({ text: messageOf(error), error });

export function forgetError(): void {
  if (notice.value?.error) notice.set(undefined);
}

reconnected.listeners.add(() => {
  if (notice.value?.error instanceof Unanswered) tell("The server is back. Try again.");
});

/** What has gone wrong, for a dialog, which would hide the notice. */
export function useTrouble(): string | undefined {
  const [shown, isOverdue] = [useStore(notice), useStore(overdue) > 0];
  if (isOverdue) return OVERDUE;
  return shown?.error ? shown.text : undefined;
}

const inTurn = createQueue();
let failures = 0;

/**
 * Changes run in the order asked, or an Undo pressed straight after a resolve would undo the one before.
 * Returns whether this one was made; if not, the operator is told why.
 */
export function inOrder(change: () => Promise<unknown>): Promise<boolean> {
  // A resolved row goes at once, so nothing on the page shows that closing it would drop a change.
  const askToStay = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", askToStay);
  forgetError();
  return inTurn(() =>
    change().then(
      () => true,
      (error) => {
        failures++;
        complain(error);
        return false;
      },
    ),
  ).finally(() => removeEventListener("beforeunload", askToStay));
}

/** Counts undos, which can be pressed on any page and change what it shows. */
export const undone = new Store(0);

function undo(text = "undo"): Promise<boolean> {
  const failuresBefore = failures;
  return inOrder(async () => {
    // The change that this was meant for has failed meanwhile, and the one before must stay.
    if (failures !== failuresBefore) return;
    const reply = done(await command<{ signals: { summary: string }[] }>(text));
    const [first, second] = reply.data.signals;
    const what = headingOf(reply);
    tell(first && !second ? `${what}: ${quoted(first.summary)}` : what);
    undone.set(undone.value + 1);
  });
}

/** The latest outcome. An error stays until it is dismissed, or something else is tried. */
export function Notices() {
  const shown = useStore(notice);
  const isOverdue = useStore(overdue) > 0;
  const [isHeld, setHeld] = useState(false);
  useActions([{ label: "Undo your last action", group: "General", keys: ["z", "Mod+z"], run: () => undo() }]);
  useEffect(() => {
    if (!shown) setHeld(false);
    if (!shown || shown.error || isHeld) return;
    const timer = setTimeout(() => notice.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown, isHeld]);
  return (
    <div class="notices" role="status" onPointerEnter={() => setHeld(true)} onPointerLeave={() => setHeld(false)}>
      {isOverdue && <div class="notice is-error">{OVERDUE}</div>}
      {shown && (
        <div class={shown.error ? "notice is-error" : "notice"}>
          <span>{shown.text}</span>
          {shown.undo && <Button label="Undo" hint="z" onClick={() => undo(shown.undo)} />}
          <Button label="Dismiss" icon="close" look="icon" onClick={() => notice.set(undefined)} />
        </div>
      )}
    </div>
  );
}
