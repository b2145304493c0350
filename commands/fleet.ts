import { fleetListing, fleetPage } from "../src/fleet/list.ts";
import type { FleetSignal } from "../src/fleet/member.ts";
import { code, heading, note, type Row, reply, rows, text, warning } from "../src/reply.ts";
import { clip } from "../src/text/clip.ts";
import { ago } from "../src/text/time.ts";
import { number, plural, someOf } from "../src/text/words.ts";
import type { Command } from "./command.ts";
import { onlyAPage } from "./grammar.ts";
import { PAGE_SIZE, pager } from "./rows.ts";

const MOST_WARNINGS = 5;
const EXAMPLE = "fleet:\n  members:\n    - { name: builder, url: http://127.0.0.1:7871, token_env: BUILDER_TOKEN }";

export const fleet: Command<number> = {
  name: "fleet",
  usage: "",
  about: "The worst open signals across this server and its fleet's members",
  right: "read",
  operatorsOnly: true,
  parse: onlyAPage,
  async run(page, { services, limit, json, now }) {
    const size = limit ?? (json ? Number.MAX_SAFE_INTEGER : PAGE_SIZE);
    const rollup = await services.fleet.rollup();
    const found = await fleetPage(rollup, { filter: {}, sort: "severe", offset: (page - 1) * size, limit: size });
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
      ...pager("fleet", page, found.total, size),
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
