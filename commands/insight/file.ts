import type { Signal } from "../../src/backlog/signal.ts";
import { select } from "../../src/backlog/triage.ts";
import { isPlatform } from "../../src/config/platforms.ts";
import { FrictionError } from "../../src/errors.ts";
import { asMarkdown, type Draft, draftIssue } from "../../src/insight/draft.ts";
import { filedUrl, fileOnce } from "../../src/insight/filing.ts";
import { newIssueUrl, repoFor } from "../../src/insight/issue-address.ts";
import type { Tracker } from "../../src/insight/tracker.ts";
import { current } from "../../src/insight/walk-backlog.ts";
import { actions, code, heading, note, type Reply, reply, text, warning } from "../../src/reply.ts";
import { isCut } from "../../src/themes/report.ts";
import { Theme } from "../../src/themes/theme.ts";
import { signatureOf } from "../callers.ts";
import type { Context } from "../command.ts";
import { isThemeId } from "../grammar.ts";
import { confirmAction } from "../pending.ts";
import { leftOutBy, signalWithId, themeWithId } from "../target.ts";
import { choosingBlocks, decideAsPreviewed, exceptOption, previewedSignals, without } from "../theme-preview.ts";
import type { FileData, IssueData } from "./data.ts";

export interface FileArgs {
  id: string;
  /** The ids of signals to leave out. */
  except: string | undefined;
  page: number;
  /** Asks for the Markdown, whatever else could be done. */
  copy: boolean;
}

/**
 * A Slack button takes 3,000 characters, and a Discord embed has room for as many. GitHub takes about 8,000, and its
 * sign-in page encodes the address once more.
 */
const LONGEST_URL = { chat: 3000, elsewhere: 6000 };

export const isInChat = ({ caller }: Context): boolean => isPlatform(caller.platform);

/** The tracker, if this caller may create issues with it. */
export const trackerFor = ({ services, mayTriage, caller }: Context): Tracker | undefined =>
  mayTriage && caller.agent === undefined ? services.tracker : undefined;

export function issueData(theme: Theme, draft: Draft, context: Context): IssueData {
  const { settings } = context.core;
  const repo = repoFor(
    current(
      context.view,
      theme.signals.map(({ subject }) => subject.id),
    ),
    settings,
  );
  const url = repo && newIssueUrl(repo, draft, settings);
  const fits = url.length <= LONGEST_URL[isInChat(context) ? "chat" : "elsewhere"];
  return { ...draft, repo, markdown: asMarkdown(draft), new_issue_url: fits ? url : "" };
}

/** A theme's signals as previewed, or a signal with those that are merged with it. */
function chosen({ id }: FileArgs, leftOut: Signal[], context: Context): Theme {
  const { core, view, previewed } = context;
  const theme = isThemeId(id) ? themeWithId(context, id) : undefined;
  const named = theme?.signals ?? core.merges.withMerged(view, [signalWithId(view, id)]);
  const seen = previewed ? previewedSignals(previewed, context) : named;
  if (seen.length === 0) throw new FrictionError("Those entries are gone, so nothing was filed.");
  const kept = new Set(without(seen, leftOut).map(({ subject }) => subject));
  const all = theme ? without(theme.all, leftOut).filter(({ open, subject }) => !open || kept.has(subject)) : [];
  const signals = view.of(new Set([...all.map(({ subject }) => subject), ...kept]));
  const title = theme?.title ?? (kept.size === 1 ? (seen[0] as Signal).subject.summary : "");
  return new Theme(
    {
      id,
      wholeId: theme?.wholeId ?? (named[0] as Signal).subject.id,
      title: isCut(title) ? "" : title,
      past: theme?.past,
    },
    signals,
    signals.filter(({ subject }) => kept.has(subject)),
  );
}

export async function runFile(args: FileArgs, context: Context): Promise<Reply> {
  const { core, view, confirmed } = context;
  const { copy } = args;
  const tracker = copy ? undefined : trackerFor(context);
  if (tracker) await core.catchUp();
  const leftOut = leftOutBy(args.except, context);
  const theme = chosen(args, leftOut, context);
  const signals = theme.signals.map(({ subject }) => subject.id);
  const draft = await draftIssue(view, theme);
  const issue = issueData(theme, draft, context);
  const data: FileData = {
    ...issue,
    can_create: trackerFor(context) !== undefined && issue.repo !== "",
    status: "copy",
    issue_url: theme.issueUrl || ((tracker && (await filedUrl(core, signals))) ?? ""),
    signal_ids: theme.signals.map((signal) => view.shortId(signal)),
    errors: [],
  };
  const commandWith = (options: string) => `file ${theme.wholeId}${options}`;
  const command = commandWith(exceptOption(leftOut, context));
  const copyAction = { label: "Copy as issue", command: `${command} copy` };
  const { repo } = data;

  if (copy) return copyReply(data);
  if (tracker && repo && !theme.issueUrl && (confirmed || data.issue_url)) {
    const { url, isNew, failures } = await fileOnce(core, tracker, {
      repo,
      signals,
      draft,
      by: signatureOf(context.caller),
    });
    const unmerged = isNew && isThemeId(args.id) ? await decideAsPreviewed(theme.signals, leftOut, context) : [];
    const filed = filedReply({ ...data, status: isNew ? "created" : "filed", issue_url: url, errors: failures });
    return { ...filed, blocks: [...filed.blocks, ...unmerged.map(warning)] };
  }
  if (data.issue_url) return filedReply({ ...data, status: "filed" });
  if (!repo) return copyReply(data, "Set friction.issue_repo to get a link to a prefilled issue.");
  if (tracker) {
    const selection = select(view, current(view, signals), () => true);
    const blocks = [
      heading(`Create this issue in ${repo}?`),
      code(data.markdown),
      note("Nothing has been filed yet. Whoever can read the repository will see this text."),
      actions(await confirmAction(context, "Confirm: create the issue", command, selection), copyAction),
      ...(isThemeId(args.id) && theme.size + leftOut.length > 1
        ? choosingBlocks({ kept: theme.signals, leftOut, page: args.page }, commandWith, context)
        : []),
    ];
    return reply("unconfirmed", blocks, { ...data, status: "preview" } satisfies FileData);
  }
  if (!data.new_issue_url)
    return copyReply(data, `This is too long for a link, so paste it into a new issue in ${repo}.`);
  const blocks = [
    text(draft.title),
    note(`The link opens a prefilled issue in ${repo}, for you to review and submit.`),
    actions({ label: "File issue", url: data.new_issue_url }, copyAction),
  ];
  return reply("done", blocks, { ...data, status: "link" } satisfies FileData);
}

const copyReply = (data: FileData, why = ""): Reply =>
  reply("done", [heading("Copy as issue"), code(data.markdown), note(why)], data);

function filedReply(data: FileData): Reply {
  const { status, issue_url: url, errors } = data;
  return reply(
    errors.length > 0 ? "failed" : "done",
    [
      text(status === "created" ? `Filed as ${url}` : `This already has an issue: ${url}`),
      status === "created" && note("When it is closed, the server resolves the entries dated before that."),
      ...errors.map((error) => warning(`The issue's address is not in the ledger yet. ${error}`)),
      /^https?:\/\/\S+$/.test(url) && actions({ label: "Open issue", url }),
    ],
    data,
  );
}
