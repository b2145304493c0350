import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { forgetError, useTrouble } from "../shell/notices.tsx";
import { Store, useStore } from "../store.ts";
import { Button } from "./button.tsx";
import { Problem } from "./states.tsx";

const open = new Store<VNode | undefined>(undefined);

export function showDialog(dialog: VNode): void {
  forgetError();
  open.set(dialog);
}

export function closeDialog(): void {
  // Closing it before it is removed gives the focus back to where it was.
  document.querySelector("dialog")?.close();
  open.set(undefined);
}

export const OpenDialog = () => useStore(open) ?? null;

interface Props {
  title: string;
  look?: "palette" | "wide";
  children: ComponentChildren;
}

export function Dialog({ title, look, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const trouble = useTrouble();
  useLayoutEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
  });
  function closeIfOutside({ clientX: x, clientY: y }: MouseEvent): void {
    const box = dialog.current?.getBoundingClientRect();
    if (box && (x < box.left || x > box.right || y < box.top || y > box.bottom)) closeDialog();
  }
  return (
    <dialog ref={dialog} class={look} aria-label={title} onCancel={closeDialog} onMouseDown={closeIfOutside}>
      {look !== "palette" && (
        <div class="dialog-head">
          <h2>{title}</h2>
          <Button label="Close" icon="close" look="icon" onClick={closeDialog} />
        </div>
      )}
      <div class="dialog-body">
        <Problem text={trouble} />
        {children}
      </div>
    </dialog>
  );
}
