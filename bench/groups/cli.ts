import type { Group } from "../measure.ts";
import { makeSite } from "../site.ts";
import { beside, cacheDeleter, reporterOn } from "./agents.ts";

export const cli: Group = async function* () {
  for (const [name, size, within] of [
    ["S", "S", 8],
    ["5,000 written reports", "reports5000", 20],
  ] as const) {
    const site = makeSite(size);
    const run = { args: [], expected: /Keeps coming back/, runs: 7 };
    yield beside(`friction, ${name}`, within, site, run);
    yield beside(`friction after a new report, ${name}`, within, site, { ...run, before: reporterOn(site) });
    yield beside(`friction with no cache, ${name}`, within, site, { ...run, before: cacheDeleter(site), runs: 3 });
  }
};
