import type { Post } from "../../src/alerts/notifier.ts";
import { View } from "../../src/backlog/view.ts";
import type { Core } from "../../src/core.ts";
import {
  type Counted,
  countPeriod,
  type Digest,
  type DigestSignal,
  type DigestTheme,
  digestOf,
} from "../../src/insight/digest.ts";
import { HAPPENINGS, type Happening, type Period } from "../../src/insight/period.ts";
import {
  actions,
  type CommandAction,
  facts,
  heading,
  note,
  type Reply,
  type Row,
  reply,
  rows,
  shortened,
  warning,
} from "../../src/reply.ts";
import { DAY, NO_TIME, parseTime, SECOND, showDuration, showTime } from "../../src/text/time.ts";
import { number, plural } from "../../src/text/words.ts";
import type { Context } from "../command.ts";
import { parseFilter } from "../filters.ts";
import { UsageError } from "../grammar.ts";
import { INCOMPLETE, isIncomplete, PAGE_SIZE, pager, signalRow } from "../rows.ts";
import { themeWithId } from "../target.ts";

export interface DigestArgs {
  length: number | undefined;
  /** Those of `list`, as typed. */
  filters: string;
  /** `signals:new/<from>/<to>`, from a button: which of the signals that a digest counted to list, and its period. */
  signals?: string;
  page: number;
}

/** Six sections of this many rows fit one chat message. */
const MOST_SHOWN = 3;

const section = (title: string, shown: Row[]) =>
  shown.length > 0 ? [heading(title), rows(shown.slice(0, MOST_SHOWN).map(shortened))] : [];

const rowOf = ({ id, severity, count, summary }: DigestSignal): Row => ({
  id,
  severity,
  count,
  title: summary,
  notes: [],
});

/** The command that lists what a digest counted. Its times are in base 36, so that it fits in a button. */
const listing = ({ from, to }: Period, filters: string, which: string) =>
  `digest signals:${which}/${Math.max(0, from).toString(36)}/${to.toString(36)} ${filters}`.trim();

export async function runDigest(
  { length = 7 * DAY, filters, signals, page }: DigestArgs,
  context: Context,
): Promise<Reply> {
  const { core, view, now } = context;
  const { since = now - length, ...filter } = (await parseFilter(filters, context)).filter;
  const [which, ...times] = signals?.split("/") ?? [];
  const [from = since, to = now] = times.map((time) => Number.parseInt(time, 36));
  const period = { from: Math.floor(from), to: Math.floor(to) };
  if (!(from < to)) throw new UsageError("A digest's period must start before it ends.");
  const counted = await countPeriod(core.themes, view, period, filter);
  if (which === undefined) return digestReply(await digestOf(counted, period), period, filters, isIncomplete(context));
  return countedReply(counted, which, listing(period, filters, which), page, context);
}

function countedReply(
  { view, latest, active }: Counted,
  which: string,
  command: string,
  page: number,
  context: Context,
): Reply {
  const happening = HAPPENINGS.find((name) => name === which);
  const theme = happening ? undefined : themeWithId(context, which);
  const signals = happening
    ? latest.signals[happening]
    : (active.find((one) => one.theme.id === theme?.id)?.signals ?? []);
  const { limit = PAGE_SIZE } = context;
  const shown = view.worst(signals, page * limit).slice((page - 1) * limit);
  return reply(
    "done",
    [
      heading(`${plural(signals.length, `${happening ?? "reported"} signal`)} in that period`),
      theme && note(theme.label),
      rows(
        shown.map((signal) => signalRow(signal, { ...context, mayTriage: context.mayTriage && view === context.view })),
      ),
      ...pager(command, page, signals.length, limit),
    ],
    { signal_ids: shown.map((signal) => view.shortId(signal)), total: signals.length },
  );
}

function digestReply(digest: Digest, period: Period, filters: string, isPartial: boolean): Reply {
  const { totals, previous, change, queue } = digest;
  const link = (label: string, signals: string): CommandAction => ({
    label,
    command: listing(period, filters, signals),
  });
  const figure = (name: "entries" | Happening) => {
    const difference = change[name];
    const compared =
      difference === 0 ? "no change" : `${difference > 0 ? "up" : "down"} ${number(Math.abs(difference))}`;
    return `${number(totals[name])} (${compared})`;
  };
  const [median, medianBefore] = [totals, previous].map(({ median_seconds_to_resolve: seconds }) =>
    seconds === null ? undefined : showDuration(seconds * SECOND),
  );
  const themeRow = ({
    id,
    severity,
    in_period: now,
    in_previous: before,
    label,
    signal_count,
    regressed,
  }: DigestTheme): Row => ({
    id,
    severity,
    count: now,
    title: label,
    notes: [
      now === before ? "no change" : `${now > before ? "up" : "down"} from ${number(before)} to ${number(now)}`,
      plural(signal_count, "signal"),
      ...(regressed ? ["regressed"] : []),
    ],
    action: link("Signals", id),
  });
  const worse = digest.worse.slice(0, MOST_SHOWN);
  const others = digest.themes.filter(({ id }) => !worse.some((theme) => theme.id === id));
  const waiting = queue.oldest.map((signal) => {
    const since = parseTime(signal.first_seen);
    return {
      ...rowOf(signal),
      notes: since === NO_TIME ? [] : [`waiting ${showDuration(Math.max(0, period.to - since))}`],
    };
  });
  const length = showDuration(period.to - period.from);
  const blocks = [
    heading(`Friction digest: ${length} to ${showTime(period.to)}`),
    isPartial && warning(INCOMPLETE),
    ...section("Got worse", worse.map(themeRow)),
    facts({
      Entries: figure("entries"),
      "New signals": figure("new"),
      Regressed: figure("regressed"),
      Resolved: figure("resolved"),
      "Median time to resolve": median && `${median}${medianBefore ? ` (was ${medianBefore})` : ""}`,
      "Waiting for a human": number(queue.waiting),
    }),
    note(`Changes are from the ${length} before.`),
    ...section("Regressed", digest.regressed.map(rowOf)),
    ...section(worse.length > 0 ? "Other top themes" : "Top themes", others.map(themeRow)),
    ...section("New", digest.new.map(rowOf)),
    ...section("Resolved", digest.resolved.map(rowOf)),
    ...section("Oldest in the queue", waiting),
    actions(
      ...HAPPENINGS.filter((name) => totals[name] > MOST_SHOWN).map((name) =>
        link(`All ${number(totals[name])} ${name}`, name),
      ),
    ),
  ];
  return reply("done", blocks, digest);
}

export async function digestPost(core: Core, period: Period): Promise<Pick<Post, "message" | "preview">> {
  const digest = await digestOf(await countPeriod(core.themes, new View(core.backlog), period), period);
  const problems = core.problems();
  const { outcome, blocks } = digestReply(
    digest,
    period,
    "",
    core.backlog.ledgers.some(({ store }) => store.health().error),
  );
  const counts = HAPPENINGS.map((name) => `${number(digest.totals[name])} ${name}`);
  return {
    message: { outcome, blocks: [...blocks, ...problems.slice(0, MOST_SHOWN).map(warning)] },
    preview: `Friction digest: ${counts.join(", ")}${problems.length > 0 ? ", and a warning" : ""}`,
  };
}
