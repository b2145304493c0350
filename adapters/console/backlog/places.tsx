import type { ComponentChildren } from "preact";
import type { Places } from "../../../src/backlog/places.ts";
import { PLACE_ROWS } from "../../../src/ledger/place.ts";
import { type Route, route } from "../shell/route.ts";
import { Link } from "../ui/link.tsx";

const FILTERS: Partial<Record<keyof Places, keyof Route>> = { repo: "repo", tags: "tag", harness: "harness" };
const MOST_SHOWN = 5;

/** Enough of a path to know it by. */
export const lastParts = (path: string): string => path.split(/[\\/]/).slice(-2).join("/");

/** Where a signal happened, as facts. A value that can be filtered by is a link. */
export function placeFacts(places: Places | undefined): Record<string, ComponentChildren> {
  const rows = PLACE_ROWS.filter(({ key, label }) => label !== "" && places?.[key].length);
  return Object.fromEntries(rows.map(({ key, label }) => [label, listOf(places?.[key] ?? [], FILTERS[key])]));
}

function listOf(values: string[], filter: keyof Route | undefined): ComponentChildren {
  const shown = values.slice(0, MOST_SHOWN).flatMap((value, index) => [
    index > 0 && ", ",
    filter ? (
      <Link key={value} to={{ ...route.value, [filter]: value }}>
        {value}
      </Link>
    ) : (
      value
    ),
  ]);
  return [...shown, values.length > MOST_SHOWN && ` and ${values.length - MOST_SHOWN} more`];
}
