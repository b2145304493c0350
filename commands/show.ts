import { type Item, itemsOf } from "../src/backlog/list.ts";
import { placesOf } from "../src/backlog/places.ts";
import { timelineOf } from "../src/backlog/timeline.ts";
import { OWNER_GUIDE } from "../src/ledger/owners.ts";
import { placeFacts } from "../src/ledger/place.ts";
import { actions, code, facts, note, reply, rows } from "../src/reply.ts";
import { ago, formatTime, NO_TIME, showTime } from "../src/text/time.ts";
import { number, someOf } from "../src/text/words.ts";
import type { Command } from "./command.ts";
import { anId } from "./grammar.ts";
import { muteAction } from "./mute.ts";
import { plainRow, triageAction } from "./rows.ts";
import { signalWithId } from "./target.ts";

const EVENTS_SHOWN = 10;

export const show: Command<string> = {
  name: "show",
  usage: "<id>",
  about: "A signal's detail, times, agents and timeline",
  right: "read",
  completes: "any",
  parse: anId,
  async run(id, context) {
    const { view, now, mayTriage, caller } = context;
    const signal = signalWithId(view, id);
    const { resolution, subject } = signal;
    const [item] = (await itemsOf(view, [signal])) as [Item];
    const places = await placesOf(view, [signal]);
    // The history also tells of other agents' entries.
    const timeline = timelineOf(signal, caller.scope ? undefined : context.core.history);
    const when = (time: number) => (time === NO_TIME ? "unknown" : `${showTime(time)} (${ago(time, now)})`);
    const agents = item.agents.map(({ name, count }) => `${name} ×${number(count)}`);
    const forOperators = [muteAction(signal), { label: "File issue", command: `file ${subject.id}` }];
    return reply(
      "done",
      [
        rows([plainRow(signal, context)]),
        facts({
          Kind: `${subject.kind}, ${signal.sources.map((source) => (source === "auto" ? "captured" : "reported")).join(" and ")}`,
          Tool: signal.tool && `${signal.tool}${signal.suggest && ` (use ${signal.suggest})`}`,
          Owner: signal.owners.map((owner) => `${owner}: needs ${OWNER_GUIDE[owner].unblockedBy}`).join("; "),
          "First seen": when(signal.firstSeen),
          "Last seen": when(signal.lastSeen),
          Agents: someOf(agents, 20),
          ...placeFacts(places),
          [signal.open ? "Last resolved" : "Resolved"]:
            resolution && `${when(resolution.time)}${resolution.by && ` by ${resolution.by}`}`,
          Reason: resolution?.reason,
          Issue: signal.issueUrl,
        }),
        item.detail !== subject.summary && code(item.detail),
        timeline.length > 0 &&
          note(`Timeline${timeline.length > EVENTS_SHOWN ? `, the last ${EVENTS_SHOWN} of ${timeline.length}` : ""}:`),
        rows(
          timeline.slice(-EVENTS_SHOWN).map(({ what, time, by, reason }) => ({
            title: `${what}${by && ` by ${by}`}${reason && `: ${reason}`}`,
            notes: [when(time)],
          })),
        ),
        mayTriage && actions(triageAction(signal), ...(signal.open && caller.agent === undefined ? forOperators : [])),
      ],
      {
        ...item,
        places,
        timeline: timeline.map(({ time, ...event }) => ({ at: time === NO_TIME ? "" : formatTime(time), ...event })),
      },
    );
  },
};
