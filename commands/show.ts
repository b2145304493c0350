import type { HintItem, ReplyItem } from "../src/answers/items.ts";
import { type Item, itemsOf } from "../src/backlog/list.ts";
import { type Places, placesOf } from "../src/backlog/places.ts";
import { type TimelineEvent, timelineOf } from "../src/backlog/timeline.ts";
import { MOST_SIGNALS } from "../src/insight/theme-item.ts";
import { OWNER_GUIDE } from "../src/ledger/owners.ts";
import { placeFacts } from "../src/ledger/place.ts";
import { actions, code, facts, note, reply, rows } from "../src/reply.ts";
import { ago, formatTime, NO_TIME, showTime } from "../src/text/time.ts";
import { plural, someOf, withCount } from "../src/text/words.ts";
import { answersShown, hintAction, replyAction } from "./answer-rows.ts";
import { takeAction } from "./assign.ts";
import type { Command } from "./command.ts";
import { anyId, isThemeId } from "./grammar.ts";
import { muteAction } from "./mute.ts";
import { plainRow, triageAction, when } from "./rows.ts";
import { showTheme } from "./show-theme.ts";
import { signalWithId, themeWithId } from "./target.ts";
import { detailsAction } from "./theme-rows.ts";

const EVENTS_SHOWN = 10;

export interface ShowData extends Item {
  places: Places;
  theme_id: string;
  /** These two are for operators. */
  replies?: ReplyItem[];
  hints?: HintItem[];
  merged_with: string[];
  timeline: (Omit<TimelineEvent, "time"> & { at: string })[];
}

export const show: Command<string> = {
  name: "show",
  usage: "<id>",
  about: "A signal's detail, times, agents and timeline; or a theme, and whether its fix worked",
  right: "read",
  completes: "any",
  parse: anyId,
  async run(id, context) {
    const { core, view, now, mayTriage, caller } = context;
    if (isThemeId(id)) return showTheme(themeWithId(context, id), 1, context);
    await core.themes.readySoon();
    const signal = signalWithId(view, id);
    const { resolution, subject } = signal;
    const [item] = (await itemsOf(view, [signal])) as [Item];
    const places = await placesOf(view, [signal]);
    // The history also tells of other agents' entries.
    const timeline = timelineOf(signal, caller.scope ? undefined : context.core.history);
    const theme = core.themes.of(view, subject);
    const isGrouped = theme !== undefined && (theme.all.length > 1 || theme.title !== "");
    const merged = core.merges
      .withMerged(view, [signal])
      .flatMap((one) => (one.subject === subject ? [] : view.shortId(one)));
    const agents = item.agents.map(({ name, count }) => withCount(name, count));
    const answers = answersShown(context, [signal], theme?.all);
    const whileOpen = [
      replyAction(subject.id),
      ...(subject.assignee ? [] : [takeAction(signal)]),
      muteAction(signal),
      { label: "File issue", command: `file ${subject.id}` },
    ];
    const forOperators = [...(signal.open ? whileOpen : []), hintAction(subject.id)];
    return reply(
      "done",
      [
        rows([plainRow(signal, context)]),
        facts({
          Kind: `${subject.kind}, ${signal.sources.map((source) => (source === "auto" ? "captured" : "reported")).join(" and ")}`,
          Tool: signal.tool && `${signal.tool}${signal.suggest && ` (use ${signal.suggest})`}`,
          Owner: signal.owners.map((owner) => `${owner}: needs ${OWNER_GUIDE[owner].unblockedBy}`).join("; "),
          "First seen": when(signal.firstSeen, now),
          "Last seen": when(signal.lastSeen, now),
          Agents: someOf(agents, 20),
          ...placeFacts(places),
          [signal.open ? "Last resolved" : "Resolved"]:
            resolution && `${when(resolution.time, now)}${resolution.by && ` by ${resolution.by}`}`,
          Reason: resolution?.reason,
          ...answers.facts,
          Issue: signal.issueUrl,
          "Merged with": someOf(merged, 5),
          Theme: isGrouped ? `${theme.id} ${theme.label} (${plural(theme.reports, "report")})` : "",
        }),
        item.detail !== subject.summary && code(item.detail),
        timeline.length > 0 &&
          note(`Timeline${timeline.length > EVENTS_SHOWN ? `, the last ${EVENTS_SHOWN} of ${timeline.length}` : ""}:`),
        rows(
          timeline.slice(-EVENTS_SHOWN).map(({ what, time, by, reason }) => ({
            title: `${what}${by && ` by ${by}`}${reason && `: ${reason}`}`,
            notes: time === NO_TIME ? [] : [showTime(time), ago(time, now)],
          })),
        ),
        actions(
          ...(mayTriage ? [triageAction(signal), ...(caller.agent === undefined ? forOperators : [])] : []),
          ...(isGrouped ? [{ ...detailsAction(theme), label: "Theme" }] : []),
        ),
      ],
      {
        ...item,
        ...answers.data,
        places,
        theme_id: theme?.id ?? "",
        merged_with: merged.slice(0, MOST_SIGNALS),
        timeline: timeline.map(({ time, ...event }) => ({ at: time === NO_TIME ? "" : formatTime(time), ...event })),
      } satisfies ShowData,
    );
  },
};
