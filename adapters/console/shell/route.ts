import type { Narrowings } from "../../../src/backlog/filter-table.ts";
import { KINDS, OWNERS, SEVERITIES, SOURCES } from "../../../src/ledger/entry.ts";
import { Store } from "../store.ts";

const VIEWS = ["themes", "plan", "lessons", "digest", "settings"] as const;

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
  is: ["regressed", "muted"],
  ids: null,
  sort: ["frequent", "severe"],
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

/** Where the operator was on a page, kept in its history entry. */
interface Place {
  top?: number;
  row?: string;
}

let returnedTo: Place = {};
addEventListener("popstate", ({ state }) => {
  returnedTo = state ?? {};
  route.set(fromAddress());
});

/** After Back or Forward, where this page was left. The browser can't go there: its content has yet to arrive. */
export const placeLeft = (): Place => returnedTo;

export function addressOf(to: Partial<Route>): string {
  const query = String(new URLSearchParams(Object.entries(to).filter(([, value]) => value)));
  return location.pathname + (query && `?${query}`);
}

export function go(to: Partial<Route>, how: "pushState" | "replaceState" = "pushState"): void {
  const row = document.querySelector<HTMLElement>(".rows > [aria-current]")?.dataset.id;
  if (how === "pushState") history.replaceState({ top: scrollY, row } satisfies Place, "");
  returnedTo = {};
  history[how](null, "", addressOf(to));
  route.set(fromAddress());
  scrollTo(0, 0);
}

/** Any other change goes back to the first page. */
export const change = (some: Partial<Route>, how?: "replaceState"): void =>
  go({ ...route.value, page: "", ...some }, how);

/** The backlog with only these signals. The number is limited, so that they fit in an address. */
export const toSignals = (ids: string[]): Partial<Route> => ({ ids: ids.slice(0, 500).join(","), resolved: "true" });
