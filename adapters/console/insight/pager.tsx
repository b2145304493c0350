import { number } from "../../../src/text/words.ts";
import { type Asked, useData } from "../api/use-answer.ts";
import { change, route } from "../shell/route.ts";
import { useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { regrouped } from "./regroup.tsx";

const PAGE_SIZE = 100;

const pageNow = (): number => (/^[1-9]\d{0,5}$/.test(route.value.page) ? Number(route.value.page) : 1);

/** The `data` of a command, for the page that the address names. */
export function usePage<Data>(text: string): Asked<Data> {
  useStore(route);
  return useData(`${text} page:${pageNow()}`, useStore(regrouped), PAGE_SIZE);
}

export function Pager({ total }: { total: number }) {
  const [page, last] = [pageNow(), Math.max(1, Math.ceil(total / PAGE_SIZE))];
  const turnTo = (to: number) => () => change({ page: to > 1 ? String(to) : "" });
  if (page === 1 && last === 1) return null;
  return (
    <div class="buttons pager">
      <Button label="Previous" disabled={page === 1} onClick={turnTo(Math.min(page - 1, last))} />
      <span class="muted">{page > last ? "Past the last page" : `Page ${number(page)} of ${number(last)}`}</span>
      <Button label="Next" disabled={page >= last} onClick={turnTo(page + 1)} />
    </div>
  );
}

export const isFirstPage = (): boolean => pageNow() === 1;
