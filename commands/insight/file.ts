import { type Selection, select } from "../../src/backlog/triage.ts";
import { isPlatform } from "../../src/config/platforms.ts";
import { FrictionError } from "../../src/errors.ts";
import { asMarkdown, type Draft, draftIssue } from "../../src/insight/draft.ts";
import { withPlaces } from "../../src/insight/draft-places.ts";
import { filedUrl, fileOnce } from "../../src/insight/filing.ts";
import { newIssueUrl, repoFor } from "../../src/insight/issue-address.ts";
import { current } from "../../src/insight/scan.ts";
import { type Theme, themeOf } from "../../src/insight/theme.ts";
import { loneTheme } from "../../src/insight/themes.ts";
import type { Tracker } from "../../src/insight/tracker.ts";
import { actions, code, heading, note, type Reply, reply, text, warning } from "../../src/reply.ts";
import { signatureOf } from "../callers.ts";
import type { Context } from "../command.ts";
import { confirmAction } from "../pending.ts";
import { signalWithId } from "../target.ts";
import type { FileData, IssueData } from "./data.ts";
import { themeWith, wholeId } from "./theme-rows.ts";

export interface FileArgs {
  id: string;
  isTheme: boolean;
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

/** A signal that joined the theme after its preview was seen by nobody, so it is not published. */
function asPreviewed(theme: Theme, previewed: Selection): Theme {
  const seen = new Set(previewed.flatMap(({ keys }) => keys));
  const signals = theme.signals.filter(({ entries }) => entries.some(({ key }) => seen.has(key)));
  if (signals.length === 0) throw new FrictionError("Those entries are gone, so nothing was filed.");
  return signals.length === theme.signals.length ? theme : themeOf(signals, theme.label);
}

export async function runFile({ id, isTheme, copy }: FileArgs, context: Context): Promise<Reply> {
  const { core, view, previewed, confirmed } = context;
  const tracker = copy ? undefined : trackerFor(context);
  if (tracker) await core.catchUp();
  const found = isTheme ? await themeWith(id, context) : await loneTheme(view, signalWithId(view, id));
  const theme = previewed ? asPreviewed(found, previewed) : found;
  const signals = theme.signals.map(({ subject }) => subject.id);
  const draft = await withPlaces(draftIssue(theme), theme, view);
  const issue = issueData(theme, draft, context);
  const data: FileData = {
    ...issue,
    can_create: trackerFor(context) !== undefined && issue.repo !== "",
    status: "copy",
    issue_url: theme.issueUrl || ((tracker && (await filedUrl(core, signals))) ?? ""),
    signal_ids: theme.signals.map(({ shortId }) => shortId),
    errors: [],
  };
  const command = `file ${isTheme ? wholeId(theme) : theme.oldest.id}`;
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
    return filedReply({ ...data, status: isNew ? "created" : "filed", issue_url: url, errors: failures });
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
