import { openProduct } from "../support/core.ts";
import { makeHome } from "../support/home.ts";

export const ADA = { platform: "terminal", id: "ada", name: "ada" };
export const BO = { platform: "terminal", id: "bo", name: "bo" };

/** The product on these lines, with the ids of their signals in the order of the lines. */
export async function openOn(lines, { config = undefined, clock = undefined } = {}) {
  const home = makeHome();
  if (config) home.configure(config);
  home.append(...lines);
  const product = await openProduct(home, { clock });
  return { ...product, home, ids: product.view.signals().map((signal) => product.view.shortId(signal)) };
}

export const stamped = (home) => home.entries().map(({ resolved_at }) => resolved_at !== undefined);
