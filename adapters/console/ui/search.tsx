import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useActions } from "../shell/actions.ts";
import { change } from "../shell/route.ts";
import { Icon } from "./icon.tsx";
import { Keys } from "./keys.tsx";

const TYPING_MS = 150;

/** Returns the function for leaving the search box, which lands on the first result once that has arrived. */
export function useLanding(isAnswered: boolean, moveTo: (index: number) => void): () => void {
  const [isLanding, setLanding] = useState(false);
  useLayoutEffect(() => {
    if (!isLanding || !isAnswered) return;
    setLanding(false);
    moveTo(0);
  });
  return () => setLanding(true);
}

interface Props {
  q: string;
  placeholder?: string;
  onLeave(): void;
}

/** The box for the address's `q`. */
export function Search({ q, placeholder = "Search summary, detail, tool", onLeave }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(q);
  const search = () => change({ q: typed }, q ? "replaceState" : undefined);
  useLayoutEffect(() => setTyped(q), [q]);
  useLayoutEffect(() => {
    if (typed === q) return;
    const timer = setTimeout(search, TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, q]);
  useActions([{ label: "Search", group: "Filter", keys: ["/"], run: () => field.current?.select() }]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!["Enter", "ArrowDown", "Escape"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    field.current?.blur();
    if (typed !== q) search();
    if (event.key !== "Escape") onLeave();
  }
  return (
    <div class="search">
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        aria-label="Search"
        placeholder={placeholder}
        maxLength={1000}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {!typed && <Keys keys="/" />}
    </div>
  );
}
