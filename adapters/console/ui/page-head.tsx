import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Asked } from "../api/use-answer.ts";
import { useActions } from "../shell/actions.ts";
import { placeLeft } from "../shell/route.ts";
import { Button } from "./button.tsx";

interface Props {
  title: string;
  tally?: string;
  asked: Asked<unknown>;
  /** Controls beside Refresh. */
  children?: ComponentChildren;
  /** A second line, which stays in view with the first. */
  below?: ComponentChildren;
}

export function PageHead({ title, tally, asked, children, below }: Props) {
  useLayoutEffect(() => {
    document.title = `${title} · Friction`;
  }, [title]);
  const isAnswered = asked.value !== undefined;
  useLayoutEffect(() => {
    const { top } = placeLeft();
    if (isAnswered && top) scrollTo(0, top);
  }, [isAnswered]);
  useActions([{ label: "Refresh", group: "General", keys: ["r"], run: asked.reload }]);
  return (
    <div class={asked.isLoading ? "page-head is-loading" : "page-head"}>
      <div class="title-line">
        <h1>{title}</h1>
        <p class="tally">{tally}</p>
        {children}
        <Button label="Refresh" icon="refresh" isBusy={asked.isLoading} onClick={asked.reload} />
      </div>
      {below}
    </div>
  );
}
