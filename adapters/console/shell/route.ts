import type { Narrowings } from "../../../src/backlog/filter-table.ts";
import { KINDS, OWNERS, SEVERITIES, SOURCES } from "../../../src/ledger/entry.ts";
import { Store } from "../store.ts";

const VIEWS = ["themes", "hints", "plan", "lessons", "digest", "settings"] as const;

export const STATES = ["new", "regressed", "unassigned", "filed", "muted", "resolved"] as const;

/** The values that each parameter of the address may have; null allows any text. An absent one reads as "". */
const PARAMETERS = {
  view: VIEWS,
  scope: ["fleet"],
  q: null,
  kind: KINDS,
  severity: SEVERITIES,
  source: SOURCES,
  agent: null,
  repo: null,
  tag: null,
  harness: null,
  before: null,
  owner: OWNERS,
  is: STATES,
  assignee: null,
  ids: null,
  sort: ["recent", "frequent"],
  resolved: ["true"],
  page: null,
  period: ["1d", "30d", "90d"],
} as const;

export type Route = Record<keyof typeof PARAMETERS, string>;

/** The filters under which a row counts, and a resolve changes, only some of a signal's entries. */
export const narrowingsOf = ({ agent, repo, tag, harness }: Route): Required<Narrowings> => ({
  agent,
  repo,
  tag,
  harness,
});

function fromAddress(): Route {
  const given = new URLSearchParams(location.search);
  const entries = Object.entries<readonly string[] | null>(PARAMETERS).map(([name, allowed]) => {
    const value = given.get(name) ?? "";
    return [name, !allowed || allowed.includes(value) ? value : ""];
  });
  return Object.fromEntries(entries);
}

export const route = new Store(fromAddress());

/** Where the operator was on a page. */
export interface Place {
  top?: number;
  /** The marked row, and those that were expanded. */
  row?: string;
  expanded?: string[];
  /** The first row in the window: its number in the list, and its distance from the window's top. */
  first?: { id: string; number: number; top: number };
}

export function placeNow(): Place {
  const rows = [...document.querySelectorAll<HTMLElement>(".rows > li")];
  const idOf = (row: HTMLElement) => row.dataset.id ?? "";
  const first = rows.find((row) => row.getBoundingClientRect().top >= 0);
  return {
    top: scrollY,
    row: rows.filter((row) => row.hasAttribute("aria-current")).map(idOf)[0],
    expanded: rows.filter((row) => row.querySelector("[aria-expanded=true]")).map(idOf),
    first: first && {
      id: idOf(first),
      number: Number(first.getAttribute("aria-posinset")),
      top: first.getBoundingClientRect().top,
    },
  };
}

// Each entry of the browser's history holds its own number, by which its place is kept.
const places: Place[] = [];
let entry = typeof history.state === "number" ? history.state : 0;
history.replaceState(entry, "");
// The browser can't restore a place itself, because the page's content has yet to arrive.
history.scrollRestoration = "manual";

/** After Back or Forward, where this page was left. */
export const placeLeft = (): Place => places[entry] ?? {};

/** What would be lost by leaving the page, in words for a question. */
export const unsaved = new Store("");

export const mayLeave = (): boolean => !unsaved.value || confirm(`${unsaved.value} Leave without saving?`);

addEventListener("beforeunload", (event) => void (unsaved.value && event.preventDefault()));
addEventListener("popstate", ({ state }) => {
  // A link that differs only after the # makes an entry with no number.
  if (typeof state !== "number") return history.replaceState(++entry, "");
  if (state === entry) return;
  if (!mayLeave()) return history.go(entry - state);
  places[entry] = placeNow();
  entry = state;
  route.set(fromAddress());
});

export function addressOf(to: Partial<Route>): string {
  const query = String(new URLSearchParams(Object.entries(to).filter(([, value]) => value)));
  return location.pathname + (query && `?${query}`);
}

export function go(to: Partial<Route>, how: "pushState" | "replaceState" = "pushState"): void {
  if ((to.view ?? "") !== route.value.view && !mayLeave()) return;
  if (how === "pushState") places[entry++] = placeNow();
  places.length = entry;
  history[how](entry, "", addressOf(to));
  route.set(fromAddress());
  scrollTo(0, 0);
}

/** Any other change goes back to the first page. */
export const change = (some: Partial<Route>, how?: "replaceState"): void =>
  go({ ...route.value, page: "", ...some }, how);

/** The backlog with only these signals. The number is limited, so that they fit in an address. */
export const toSignals = (ids: string[]): Partial<Route> => ({ ids: ids.slice(0, 500).join(","), resolved: "true" });
