import type { Item } from "../../../src/backlog/list.ts";
import type { Plot } from "../../../src/backlog/plot.ts";
import type { ThemeMark } from "../../../src/themes/mark.ts";
import { request } from "../api/client.ts";
import { narrowingsOf, type Route } from "../shell/route.ts";

export type Signal = Item & { plot?: Plot; theme?: ThemeMark };

export interface Listing {
  items: Signal[];
  total: number;
  occurrences: number;
  is_hub: boolean;
  agents: string[];
  warnings: string[];
  /** These two are the fleet's. */
  members?: string[];
  unreachable?: string[];
}

export const MOST_AT_ONCE = 500;
const BARS = 14;

export const isFleet = ({ scope }: Route): boolean => scope === "fleet";

function filtersOf(route: Route) {
  const { q, kind, severity, source, owner, before, is, assignee, ids, resolved } = route;
  const shared = { q, kind, severity, source, owner, before, ...narrowingsOf(route) };
  return isFleet(route) ? shared : { ...shared, is, assignee, ids, resolved };
}

/** One page of what the address asks for. */
export function list(route: Route, page: Record<string, string | number | boolean>): Promise<Listing> {
  const query = { ...filtersOf(route), sort: route.sort || "severe" };
  if (isFleet(route)) return request("/fleet", { query: { ...query, ...page } });
  return request("", { query: { ...query, plot: BARS, agents: true, themes: true, ...page } });
}

/** The server's record of the entries that some signals had at one moment. */
export interface Snapshot {
  selection: string;
  open: string[];
  resolved: string[];
}

/** Of all that the address asks for, or of these signals. */
export function takeSnapshot(route: Route, ids?: string[]): Promise<Snapshot> {
  const filters = ids ? narrowingsOf(route) : filtersOf(route);
  const given = Object.fromEntries(Object.entries(filters).filter(([, value]) => value));
  const body = { ...given, ids: ids ?? given.ids?.split(","), resolved: Boolean(ids ?? route.resolved) };
  return request("/selections", { method: "POST", body });
}

/** These signals as they are now, whether or not they are still open. */
export async function lookUp(route: Route, ids: string[]): Promise<Signal[]> {
  const extras = { plot: BARS, themes: true };
  const query = { ...narrowingsOf(route), ids: ids.join(","), resolved: true, ...extras, limit: MOST_AT_ONCE };
  return (await request<Listing>("", { query })).items;
}
