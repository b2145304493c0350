import type { Resolution } from "../backlog/signal.ts";
import type { Settings } from "../config/schema.ts";
import { type Action, actions, code, heading, note, type Row, reply, rows, text } from "../reply.ts";
import { clip } from "../text/clip.ts";
import { formatTime, showTime } from "../text/time.ts";
import { number, plural } from "../text/words.ts";
import type { Post } from "./notifier.ts";
import { type Content, needsHuman, type Posted, type StormFigures, type Surge, type ThemeNote } from "./record.ts";

export interface Wording {
  settings: Settings;
  shortId(id: string): string;
  now: number;
}

/** `message.data` is what a webhook gets. */
export type Message = Omit<Post, "key">;

/** An alert as it stands, for its first post and for each edit. */
export function alertMessage(post: Posted, wording: Wording): Message {
  const { id, state, resolution, prior } = post;
  const title = titleOf(post);
  const back = backOf(post);
  const resolve = state === "resolved" ? resolution : post.reason === "regression" ? prior : back?.resolution;
  const what =
    state === "resolved"
      ? "Resolved"
      : back
        ? `Looks like a regression of “${back.of}”, resolved`
        : "It had been resolved";
  const resolved = resolve && `${what}${whoAndWhy(resolve)}`;
  const details = { label: "Details", command: `show ${id}` };
  const buttons: Action[] =
    state === "resolved"
      ? [{ label: "Reopen", command: `reopen id:${id}` }, details]
      : [
          { label: "Resolve", command: `resolve id:${id}`, style: "primary" },
          ...(post.assignee ? [] : [{ label: "I'm on it", command: `assign id:${id}` }]),
          { label: "Reply", command: `reply id:${id}` },
          { label: "Mute 24h", command: `mute id:${id} for:24h` },
          details,
          { label: "File issue", command: `file ${id}` },
        ];
  const detail = wording.settings.alerts.detail && post.detail !== post.summary ? post.detail : "";
  const event = post.edits === 0 ? "raised" : post.lastEdit === "resolved" ? "resolved" : "updated";
  const data = {
    ...dataOf(post, wording),
    detail,
    state,
    reason: back && post.reason === "new" ? "regression" : post.reason,
    signals: post.signals ?? 1,
    ...themeData(post.theme),
    regression_of: back?.of ?? "",
    resolved_at: resolve?.at ?? "",
    resolved_by: resolve?.by ?? "",
    resolved_reason: resolve?.reason ?? "",
    reopened_by: post.reopenedBy ?? "",
    reply: post.replyNote ?? "",
    assignee: post.assignee ?? "",
  };
  const blocks = [
    heading(title),
    rows([rowOf(post, wording)]),
    post.theme?.isAlone === false && note(themeLine(post.theme)),
    resolved && note(resolved),
    post.reopenedBy && note(`Reopened by ${post.reopenedBy}`),
    state !== "resolved" && post.assignee && note(`${post.assignee} is on it`),
    post.replyNote && note(post.replyNote),
    code(detail),
    actions(...buttons, ...consoleLink(wording)),
  ];
  return {
    message: reply("done", blocks, payload(event, data, wording)),
    preview: `${title}: ${post.summary}`,
    mention: state === "resolved" ? undefined : post.mention,
  };
}

/** The resolve of its theme, for a signal that is back in other words than those that were resolved. */
const backOf = ({ theme, reason, state }: Posted) =>
  reason === "regression" || state === "resolved" ? undefined : theme?.back;

const whoAndWhy = ({ by, time, reason }: Resolution) =>
  `${by && ` by ${by}`}${time ? ` on ${showTime(time)}` : ""}${reason && `: ${clip(reason, 300)}`}`;

const themeLine = ({ id, label, reports }: ThemeNote) => `Theme ${id}: ${label} (${plural(reports, "report")})`;

function themeData(theme: ThemeNote | undefined) {
  return { theme_id: theme?.id ?? "", theme: theme?.label ?? "", theme_count: theme?.reports ?? 0 };
}

/** What a post becomes once another stands for its signal. */
export function replacedMessage(post: Posted, wording: Wording): Message {
  const into = post.mergedInto && wording.shortId(post.mergedInto);
  const title = into ? "🔗 Merged" : "⤵️ Posted again";
  const blocks = [
    heading(title),
    rows([rowOf(post, wording)]),
    note(
      into
        ? `It was merged with ${into}, whose alert counts it.`
        : "A later message in this channel shows how it stands.",
    ),
    actions({ label: "Details", command: `show ${post.id}` }),
  ];
  const data = into ? payload("merged", { ...dataOf(post, wording), merged_into: into }, wording) : undefined;
  return { message: reply("done", blocks, data), preview: `${title}: ${post.summary}` };
}

export function surgeMessage(surge: Surge, wording: Wording): Message {
  const { theme, count, agents, agentCount, usual, mention } = surge;
  const title = "📈 Surge of minor friction";
  const figures = `${plural(count, "entry", "entries")} from ${plural(agentCount, "agent")} in the last hour`;
  const others = agentCount > agents.length ? ` and ${number(agentCount - agents.length)} more` : "";
  const blocks = [
    heading(title),
    rows([{ id: theme.id, severity: "minor", count, title: theme.label, notes: [agents.join(", ") + others] }]),
    note(`${figures}. Its usual rate is ${usual > 0 ? usual : "under 0.1"} an hour.`),
    theme.back && note(`Looks like a regression of “${theme.back.of}”, resolved${whoAndWhy(theme.back.resolution)}`),
    actions(
      { label: "Details", command: `show ${theme.id}` },
      { label: "Resolve theme", command: `resolve id:${theme.id}` },
      { label: "File issue", command: `file ${theme.id}` },
      ...consoleLink(wording),
    ),
  ];
  const data = { ...themeData(theme), count, agents: agentCount, usual_per_hour: usual };
  return {
    message: reply("done", blocks, payload("surge", data, wording)),
    preview: `${title}: ${theme.label}`,
    mention,
  };
}

export function milestoneMessage(post: Posted, milestone: number, wording: Wording): Message {
  const said = `${wording.shortId(post.id)} has now happened ${number(post.tally)} times`;
  const data = { ...dataOf(post, wording), count: post.tally, milestone };
  return {
    message: reply("done", [text(`${said}: ${post.summary}`)], payload("milestone", data, wording)),
    preview: `Passed ${number(milestone)}: ${post.summary}`,
    replyTo: post.postId,
  };
}

export function stormMessage({ count, resolved, merged = 0, worst }: StormFigures, wording: Wording): Message {
  const first = worst[0] as Content;
  const isCall = needsHuman(first);
  const own = count - merged;
  const isOver = resolved >= own;
  const shown = own || count;
  const counted = isCall ? `${plural(shown, "more call")} for a human` : plural(shown, "more major signal");
  const mark = own === 0 ? "🔗 Merged:" : isOver ? "✅ Resolved:" : isCall ? "🙋" : "🚨";
  const title = `${mark} ${counted}`;
  const named = worst.map((post) => {
    const row = rowOf(post, wording);
    const by = post.resolution?.by;
    const end = post.mergedInto
      ? `merged with ${wording.shortId(post.mergedInto)}`
      : post.state === "resolved" && (by ? `resolved by ${by}` : "resolved");
    return {
      ...row,
      notes: end ? [...row.notes, end] : row.notes,
      action: { label: "Details", command: `show ${post.id}` },
    };
  });
  const all = isCall ? { label: "Queue", command: "queue" } : { label: "List majors", command: "list severity:major" };
  const blocks = [
    heading(title),
    rows(named),
    count > worst.length && note(`Too many at once to post one by one; these are the worst ${worst.length}.`),
    resolved > 0 && !isOver && note(`${number(resolved)} of them resolved so far.`),
    merged > 0 && own > 0 && note(`Not counted: ${plural(merged, "signal")} merged into other alerts.`),
    actions(all, ...consoleLink(wording)),
  ];
  const data = { count, needs_human: isCall, worst: worst.map((content) => dataOf(content, wording)) };
  return {
    message: reply("done", blocks, payload("storm", data, wording)),
    preview: `${title}: ${first.summary}`,
    mention: isOver ? undefined : first.mention,
  };
}

/** What `friction doctor --send-test` posts. */
export function testMessage(now: number): Message {
  const said = "Sent by friction doctor. Alerts can reach this channel, and there is nothing to do.";
  return {
    message: reply("done", [heading("🚨 Test alert"), text(said)], payload("test", {}, { now })),
    preview: said,
  };
}

function titleOf(post: Posted): string {
  if (post.state === "resolved") return "✅ Resolved";
  const marks = [
    needsHuman(post) && "Needs a human",
    post.state === "reopened" && "Reopened",
    post.reason === "regression" && "Regression",
    backOf(post) && "Looks like a regression",
    post.reason === "persists" && "Still happening",
  ];
  return `${needsHuman(post) ? "🙋" : "🚨"} ${marks.filter(Boolean).join(" · ") || "Major friction"}`;
}

function rowOf({ id, summary, count, agent, agentLabel, tool, signals }: Content, { shortId }: Wording): Row {
  return {
    id: shortId(id),
    severity: "major",
    count,
    title: summary,
    notes: [agentLabel ?? agent, tool, signals ? `${number(signals)} merged signals` : ""].filter(Boolean),
  };
}

function consoleLink({ settings }: Wording): Action[] {
  const url = settings.http.public_url;
  return url ? [{ label: "Console", url }] : [];
}

function dataOf(content: Content, { shortId }: Wording) {
  const { id, kind, summary, agent, tool, owner, source, count, time } = content;
  const traits = { kind, summary, agent, tool, owner, source };
  return { id: shortId(id), ...traits, count, ts: formatTime(time), needs_human: needsHuman(content) };
}

function payload(event: string, data: object, { now }: Pick<Wording, "now">) {
  return { type: `friction.alert.${event}`, timestamp: new Date(now).toISOString(), data };
}
