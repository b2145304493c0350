import { fleetListing, fleetPage } from "../src/fleet/list.ts";
import type { FleetSignal } from "../src/fleet/member.ts";
import { code, heading, note, type Row, reply, rows, text, warning } from "../src/reply.ts";
import { clip } from "../src/text/clip.ts";
import { ago } from "../src/text/time.ts";
import { number, plural, someOf } from "../src/text/words.ts";
import type { Command } from "./command.ts";
import { parseFilter, takeFilters } from "./filters.ts";
import { takeOptions, UsageError } from "./grammar.ts";
import { PAGE_SIZE, pager } from "./rows.ts";

const MOST_WARNINGS = 5;
const EXAMPLE = "fleet:\n  members:\n    - { name: builder, url: http://127.0.0.1:7871, token_env: BUILDER_TOKEN }";

export const fleet: Command<string> = {
  name: "fleet",
  usage: "[filters]",
  about: "The worst open signals across this server and its fleet's members",
  right: "read",
  operatorsOnly: true,
  parse: (words) => (takeFilters(words).rest === "" ? words : undefined),
  async run(words, context) {
    const { services, limit, json, now } = context;
    const { is, assignee } = takeFilters(words).options;
    if (is || assignee) throw new UsageError("The fleet lists only open signals, and has no is: or assignee: filter.");
    const { filter, sort = "severe", page } = await parseFilter(words, context);
    const size = limit ?? (json ? Number.MAX_SAFE_INTEGER : PAGE_SIZE);
    const rollup = await services.fleet.rollup(false, filter);
    const found = await fleetPage(rollup, { filter, sort, offset: (page - 1) * size, limit: size });
    const data = json ? fleetListing(rollup, found) : undefined;
    const { reached, unreachable, warnings } = rollup;
    const members = reached.length + unreachable.length;
    if (members === 0) {
      return reply("done", [text("There is no fleet yet. Add its members to the config file:"), code(EXAMPLE)], data);
    }
    const missed = unreachable.length > 0 ? ` · unreachable: ${someOf(unreachable, 20)}` : "";
    const blocks = [
      heading(`Fleet: ${plural(found.total, "open signal")} · ${plural(found.occurrences, "occurrence")}`),
      text(`${number(reached.length)} of ${plural(members, "member")} reached${missed}`),
      ...warnings.slice(0, MOST_WARNINGS).map(warning),
      warnings.length > MOST_WARNINGS && note(`and ${plural(warnings.length - MOST_WARNINGS, "more warning")}`),
      rows(found.signals.map((signal) => rowOf(signal, now))),
      ...pager(`fleet ${takeOptions(words, ["page"]).rest}`.trim(), page, found.total, size),
    ];
    return reply(reached.length > 0 ? "done" : "failed", blocks, data);
  },
};

/** No id and no button: a member's entries are resolved on that member. */
function rowOf({ severity, count, summary, agents, lastSeen }: FleetSignal, now: number): Row {
  const [only = ""] = agents.keys();
  const who = agents.size === 1 ? clip(only, 60) : plural(agents.size, "agent");
  return { severity, count, title: summary, notes: [who, ago(lastSeen, now)] };
}
