import { useRef, useState } from "preact/hooks";
import { useActions } from "../shell/actions.ts";
import { tell } from "../shell/notices.tsx";
import { type Place, placeLeft } from "../shell/route.ts";

/** A row is in view if this many pixels of its height are. */
const LEAST_SEEN = 32;

/** How far down the window the heads reach once they stick. Which of them do, and how they wrap, depends on its width. */
export function headsBottom(): number {
  const heads = [...document.querySelectorAll<HTMLElement>(".heads, .page-head, .list-head")];
  return Math.max(0, ...heads.map((head) => (getComputedStyle(head).position === "sticky" ? head.offsetHeight : 0)));
}

export interface Cursor<Item> {
  item: Item | undefined;
  index: number;
  /** Changes each time the row should be scrolled to and focused. */
  moves: number;
  /** Where Back or Forward found this list. */
  place: Place;
  /** If the row is not, this scrolls to it and says so: a key must not act on what can't be seen. */
  isInView(): boolean;
  /** Follows a click or the focus, and scrolls nothing. */
  rest(id: string): void;
  moveTo(index: number): void;
  isExpanded(id: string): boolean;
  toggle(id: string): void;
}

/** The row that keys act on, and the rows that are expanded. When `list` changes, both start afresh or as they were left. */
export function useCursor<Item extends { id: string }>(items: Item[], list: unknown, expand?: string): Cursor<Item> {
  const [, redraw] = useState({});
  function fresh() {
    const place = placeLeft();
    const expanded = new Set(place.expanded ?? (expand ? [expand] : []));
    return { list, items, place, id: place.row ?? expand, expanded, moves: 0 };
  }
  const held = useRef(fresh());
  if (held.current.list !== list) held.current = fresh();
  const state = held.current;

  let index = items.findIndex(({ id }) => id === state.id);
  const was = index < 0 ? state.items.findIndex(({ id }) => id === state.id) : -1;
  if (was >= 0) {
    // Its row has gone, so it falls to the next that is left.
    const after = new Set(state.items.slice(was).map(({ id }) => id));
    index = items.findIndex(({ id }) => after.has(id));
    if (index < 0) index = items.length - 1;
    state.id = items[index]?.id;
    state.moves++;
  }
  state.items = items;

  function rest(id: string | undefined): void {
    state.id = id;
    redraw({});
  }
  function moveTo(to: number): void {
    state.moves++;
    rest(items[Math.max(0, Math.min(to, items.length - 1))]?.id);
  }
  function toggle(id: string): void {
    if (!state.expanded.delete(id)) state.expanded.add(id);
    state.moves++;
    rest(id);
  }
  function isInView(): boolean {
    const row = document.querySelector(".rows > [aria-current]")?.getBoundingClientRect();
    if (row && Math.min(row.bottom, innerHeight) - Math.max(row.top, headsBottom()) >= LEAST_SEEN) return true;
    moveTo(index);
    tell("The marked row was out of view, so nothing was done. Here it is.");
    return false;
  }

  const item = items[index];
  const motion = (label: string, keys: string[], to: number) =>
    ({ label, group: "Move", keys, isMotion: true, run: () => moveTo(to) }) as const;
  useActions([
    motion("Next row", ["j", "ArrowDown"], index + 1),
    motion("Previous row", ["k", "ArrowUp"], index - 1),
    motion("First row", ["Home"], 0),
    motion("Last row loaded", ["End"], items.length - 1),
    { label: "Expand or collapse", group: "Move", keys: ["Enter", "o"], run: item && (() => toggle(item.id)) },
  ]);
  const { moves, place } = state;
  return { item, index, moves, place, isInView, rest, moveTo, toggle, isExpanded: (id) => state.expanded.has(id) };
}
