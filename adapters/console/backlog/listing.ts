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

/** One page of what the address asks for. */
export function list(route: Route, page: Record<string, string | number | boolean>): Promise<Listing> {
  const { q, kind, severity, source, owner, before, is, ids, resolved } = route;
  const filters = { q, kind, severity, source, owner, before, ...narrowingsOf(route), sort: route.sort || "recent" };
  if (isFleet(route)) return request("/fleet", { query: { ...filters, ...page } });
  return request("", { query: { ...filters, is, ids, resolved, plot: BARS, agents: true, themes: true, ...page } });
}

/** These signals as they are now, whether or not they are still open. */
export async function lookUp(route: Route, ids: string[]): Promise<Signal[]> {
  const extras = { plot: BARS, themes: true };
  const query = { ...narrowingsOf(route), ids: ids.join(","), resolved: true, ...extras, limit: MOST_AT_ONCE };
  return (await request<Listing>("", { query })).items;
}
