import { listedDetail, type Signal } from "../backlog/signal.ts";
import type { View } from "../backlog/view.ts";
import { repositoryName } from "../files/repository.ts";
import { OWNER_GUIDE } from "../ledger/owners.ts";
import { clip, oneLine } from "../text/clip.ts";
import { NO_TIME, showTime } from "../text/time.ts";
import { number, plural, someOf } from "../text/words.ts";
import { continues } from "../themes/report.ts";
import type { Theme } from "../themes/theme.ts";
import { whereOf } from "./draft-places.ts";
import { fenced, inertTitle, inlineCode, safe } from "./markdown.ts";

/** An issue, ready to file. `title` and `body` are what GitHub gets; the rest are the body's parts, as plain text. */
export interface Draft {
  title: string;
  body: string;
  symptom: string;
  frequency: string;
  /** The command, arguments or error that came with the report; "" if it has none. */
  payload: string;
  /** What its agent said would help, in its words. */
  remedies: string[];
  next_step: string;
  /** Repositories, branches, sessions and the like, a field on each line. */
  where?: string;
}

const LIMITS = { title: 200, wording: 200, wordings: 3, remedy: 240, remedies: 2 };

const CLAUSE_END = /(?<=[.!?;])\s+|\n+|\s[—–]\s|\s(?:->|→)\s|[。；]/;
const PROPOSES =
  /^(?:(?:suggested |possible )?(?:fix|workaround|remedy|suggestion|idea|solution)\W*:|consider\b|please\b)|\b(?:should|ought to|would (?:have )?(?:help|fix|avoid|prevent|save|catch|remove|make|let|stop)\w*|needs? (?:an?|to)|(?:fixed|solved|worked around)(?: it)? (?:by|with))\b/i;

/** What one signal's latest entry says. A theme is a guess, so a draft takes all its parts from one of these. */
export interface Account {
  /** What the agent wrote, in full where the summary was cut from it. */
  report: string;
  /** Its detail, if that is something else. */
  payload: string;
  /** What the agent said would help, in its words. */
  remedies: string[];
}

export async function accountOf(view: View, signal: Signal): Promise<Account> {
  const [latest] = await view.latest([signal]);
  const [summary, detail] = [safe(signal.subject.summary), safe(latest ? listedDetail(latest) : "").trim()];
  const [report, payload] = continues(summary, detail) ? [detail, ""] : [summary, detail];
  // The opening clause is the complaint, even if it says "should".
  const clauses = `${report}\n${payload}`.split(CLAUSE_END).slice(1);
  const named = clauses.filter((clause) => PROPOSES.test(clause)).map((clause) => clause.trim().replace(/;$/, ""));
  if (signal.suggest) named.unshift(safe(`Use ${signal.suggest} instead of ${signal.tool}.`));
  const remedies = [...new Set(named)].slice(0, LIMITS.remedies).map((remedy) => clip(remedy, LIMITS.remedy));
  return { report, payload, remedies };
}

export function frequencyOf({ count, signals, firstSeen, lastSeen, regressed }: Theme): string {
  const [first, last] = [firstSeen, lastSeen].map((time) => showTime(time).slice(0, 10));
  const period = lastSeen === NO_TIME ? "" : first === last ? ` on ${last}` : ` from ${first} to ${last}`;
  const wordings = signals.length > 1 ? `, in ${number(signals.length)} wordings` : "";
  return `${regressed ? "Regressed: seen" : "Seen"} ${count === 1 ? "once" : plural(count, "time")}${regressed ? " again" : ""}${period}${wordings}`;
}

function nextStepOf({ owners }: Theme): string {
  const steps = owners.map((owner) => {
    const { nextStep, unblockedBy } = OWNER_GUIDE[owner];
    return `${nextStep}: it needs ${unblockedBy} (owner: ${owner}).`;
  });
  return steps.join(" ");
}

export async function draftIssue(view: View, theme: Theme): Promise<Draft> {
  const lead = await accountOf(view, theme.lead);
  const parts = {
    symptom: lead.report,
    frequency: frequencyOf(theme),
    payload: lead.payload,
    remedies: lead.remedies,
    next_step: nextStepOf(theme),
  };
  const wordings = theme.signals
    .slice(1, 1 + LIMITS.wordings)
    .map(({ subject }) => `- ${clip(oneLine(subject.summary), LIMITS.wording)}`);
  // The folder around a repository may name a client, and an issue may be public.
  const agents = [...new Set(theme.agents.map(({ name }) => inlineCode(repositoryName(name))))];
  const marks = [theme.severity, theme.kind, theme.regressed && "back after a resolve"].filter(Boolean).join(", ");
  const where = await whereOf(view, theme);
  const sections = {
    Symptom: fenced(parts.symptom),
    "Also reported as": wordings.length > 0 && fenced(wordings.join("\n")),
    Frequency: `${parts.frequency}, by ${someOf(agents, 5)} (${marks}).`,
    Payload: parts.payload && fenced(parts.payload),
    "Remedy that the agent named": parts.remedies.length > 0 && fenced(parts.remedies.join("\n")),
    "Next step": parts.next_step,
    Where: where && fenced(where),
  };
  const ids = theme.signals.map((signal) => inlineCode(view.shortId(signal)));
  const body = [
    ...Object.entries(sections).flatMap(([name, content]) => (content ? [`### ${name}\n${content}`] : [])),
    `frictiond ${ids.length > 1 ? "signals" : "signal"}: ${someOf(ids, 8)}`,
  ];
  return { title: inertTitle(theme.label, LIMITS.title), body: body.join("\n\n"), ...parts, ...(where && { where }) };
}

/** Title and body as one text to paste. As a heading the title would be Markdown, so its marks are escaped. */
export const asMarkdown = ({ title, body }: Draft): string => `# ${title.replace(/[\\<[`]/g, "\\$&")}\n\n${body}`;
