import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Place } from "../shell/route.ts";
import { type Cursor, headsBottom } from "./cursor.ts";

/** In pixels: the assumed height of a row that has not been drawn, and how far past the window rows are drawn. */
const USUAL_HEIGHT = 64;
const MARGIN = 600;

/** The heights of each list's rows outlast its page, so that going back finds them in the same place. */
const measured = new Map<string, Map<string, number>>();

interface Props<Item> {
  label: string;
  items: Item[];
  total: number;
  cursor: Cursor<Item>;
  onNearEnd?(): void;
  children(item: Item): ComponentChildren;
}

/** Draws only the rows near the window, so that its cost does not grow with the list. */
export function LongList<Item extends { id: string }>({
  label,
  items,
  total,
  cursor,
  onNearEnd,
  children,
}: Props<Item>) {
  const frame = useRef<HTMLDivElement>(null);
  const heights = measured.get(label) ?? new Map<string, number>();
  measured.set(label, heights);
  const shownMoves = useRef(cursor.moves);
  const shownPlace = useRef<Place | undefined>(undefined);
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const onChange = () => redraw({});
    for (const type of ["scroll", "resize"]) addEventListener(type, onChange);
    return () => {
      for (const type of ["scroll", "resize"]) removeEventListener(type, onChange);
    };
  }, []);

  const tops = [0];
  let height = 0;
  for (const { id } of items) {
    height += heights.get(id) ?? USUAL_HEIGHT;
    tops.push(height);
  }
  const isMoving = shownMoves.current !== cursor.moves && cursor.index >= 0;
  const scrolled = Math.min(-(frame.current?.getBoundingClientRect().top ?? 0), height - innerHeight);
  const { first, top: topLeft } = shownPlace.current === cursor.place ? ({} as Place) : cursor.place;
  const returnTo = first ? items.findIndex(({ id }) => id === first.id) : -1;
  const cursorTop = tops[returnTo < 0 ? cursor.index : returnTo] ?? 0;
  const isFar = cursorTop < scrolled - MARGIN / 2 || cursorTop > scrolled + innerHeight + MARGIN / 2;
  const isJump = returnTo >= 0 || (isMoving && isFar);
  const [from, to] = isJump
    ? [cursorTop - innerHeight, cursorTop + innerHeight]
    : [scrolled, Math.max(0, scrolled) + innerHeight];
  const rowAt = (y: number) =>
    Math.max(
      0,
      tops.findLastIndex((top) => top <= y),
    );
  const [start, end] = [rowAt(from - MARGIN), Math.min(items.length, rowAt(to + MARGIN) + 1)];

  useLayoutEffect(() => {
    const rows = frame.current?.querySelectorAll<HTMLElement>(".rows > li") ?? [];
    for (const row of rows) {
      const [id, { height }] = [row.dataset.id ?? "", row.getBoundingClientRect()];
      // Rows that turn out shorter than was assumed may leave the window unfilled.
      if (height < (heights.get(id) ?? USUAL_HEIGHT) - 1) redraw({});
      heights.set(id, height);
    }
    shownMoves.current = cursor.moves;
    shownPlace.current = cursor.place;
    // The row that was first in the window goes back where it stood, whatever has changed above it.
    const returned = rows[returnTo - start];
    if (first && returned) return scrollBy(0, returned.getBoundingClientRect().top - first.top);
    if (topLeft !== undefined) return scrollTo(0, topLeft);
    if (!isMoving) return;
    const row = rows[cursor.index - start];
    document.documentElement.style.scrollPaddingTop = `${headsBottom()}px`;
    // Scrolls the whole row into view if it fits, and otherwise at least its summary.
    for (const part of [row, row?.firstElementChild]) part?.scrollIntoView({ block: "nearest" });
    row?.querySelector<HTMLElement>("[aria-expanded]")?.focus({ preventScroll: true });
  });
  const isNearEnd = items.length - end < 30;
  useEffect(() => void (isNearEnd && onNearEnd?.()), [isNearEnd, items]);

  return (
    <div ref={frame}>
      <div class="spacer" style={{ height: `${tops[start]}px` }} />
      <ul class="rows" aria-label={label}>
        {items.slice(start, end).map((item, at) => (
          <li
            key={item.id}
            data-id={item.id}
            aria-current={item === cursor.item || undefined}
            aria-posinset={start + at + 1}
            aria-setsize={Math.max(total, items.length)}
            onFocusIn={() => item !== cursor.item && cursor.rest(item.id)}
          >
            {children(item)}
          </li>
        ))}
      </ul>
      <div class="spacer" style={{ height: `${height - (tops[end] ?? height)}px` }} />
    </div>
  );
}
