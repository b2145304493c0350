import { OWNER_GUIDE } from "../ledger/owners.ts";
import { clip, oneLine } from "../text/clip.ts";
import { NO_TIME, showTime } from "../text/time.ts";
import { number, plural, someOf } from "../text/words.ts";
import { themeText } from "./cluster.ts";
import { fenced, inertTitle, inlineCode, safe } from "./markdown.ts";
import type { Theme, ThemeSignal } from "./theme.ts";

/** An issue, ready to file. `title` and `body` are what GitHub gets; the rest are the body's parts, as plain text. */
export interface Draft {
  title: string;
  body: string;
  symptom: string;
  frequency: string;
  /** The command, arguments or error that came with a report; "" if none says more than its summary. */
  payload: string;
  /** What the agents said would help, in their words. */
  remedies: string[];
  next_step: string;
  /** Repositories, branches, sessions and the like, a field on each line. */
  where?: string;
}

const LIMITS = { title: 120, text: 600, wording: 200, wordings: 3, remedy: 240, remedies: 2, searched: 20 };

const CLAUSE_END = /(?<=[.!?;])\s+|\n+|\s[—–]\s|\s(?:->|→)\s|[。；]/;
const PROPOSES =
  /^(?:(?:suggested |possible )?(?:fix|workaround|remedy|suggestion|idea|solution)\W*:|consider\b|please\b)|\b(?:should|ought to|would (?:have )?(?:help|fix|avoid|prevent|save|catch|remove|make|let|stop)\w*|needs? (?:an?|to)|(?:fixed|solved|worked around)(?: it)? (?:by|with))\b/i;

/** What the agent wrote, in full where the summary was cut from it. */
export function reportOf({ subject, detail }: ThemeSignal): string {
  return clip(themeText(safe(subject.summary), safe(detail)).trim(), LIMITS.text);
}

function payloadOf(signal: ThemeSignal): string {
  const detail = clip(safe(signal.detail).trim(), LIMITS.text);
  return detail === reportOf(signal) ? "" : detail;
}

export function remediesOf({ signals }: Theme): string[] {
  const remedies = signals.slice(0, LIMITS.searched).flatMap((signal) => {
    // The opening clause is the complaint, even if it says "should".
    const clauses = `${reportOf(signal)}\n${payloadOf(signal)}`.split(CLAUSE_END).slice(1);
    const named = clauses.filter((clause) => PROPOSES.test(clause)).map((clause) => clause.trim().replace(/;$/, ""));
    return signal.suggest ? [safe(`Use ${signal.suggest} instead of ${signal.tool}.`), ...named] : named;
  });
  return [...new Set(remedies)].slice(0, LIMITS.remedies).map((remedy) => clip(remedy, LIMITS.remedy));
}

export function frequencyOf({ count, signals, firstSeen, lastSeen }: Theme): string {
  const [first, last] = [firstSeen, lastSeen].map((time) => showTime(time).slice(0, 10));
  const period = lastSeen === NO_TIME ? "" : first === last ? ` on ${last}` : ` from ${first} to ${last}`;
  const wordings = signals.length > 1 ? `, in ${number(signals.length)} wordings` : "";
  return `Seen ${count === 1 ? "once" : plural(count, "time")}${period}${wordings}`;
}

function nextStepOf({ owners, kind }: Theme): string {
  const steps = owners.map((owner) => {
    const { nextStep, unblockedBy } = OWNER_GUIDE[owner];
    return `${nextStep}: it needs ${unblockedBy} (owner: ${owner}).`;
  });
  const guess = kind === "model" ? "a lesson may prevent it" : "reproduce it, then fix the tool or its setup";
  return steps.join(" ") || `No owner was named; ${guess}.`;
}

export function draftIssue(theme: Theme): Draft {
  const [lead, ...others] = theme.signals as [ThemeSignal, ...ThemeSignal[]];
  const parts = {
    symptom: reportOf(lead),
    frequency: frequencyOf(theme),
    payload: theme.signals.slice(0, LIMITS.searched).map(payloadOf).find(Boolean) ?? "",
    remedies: remediesOf(theme),
    next_step: nextStepOf(theme),
  };
  const wordings = others
    .slice(0, LIMITS.wordings)
    .map(({ subject }) => `- ${clip(oneLine(subject.summary), LIMITS.wording)}`);
  const agents = theme.agents.map(({ name }) => inlineCode(name));
  const marks = [theme.severity, theme.kind, theme.regressed && "back after a resolve"].filter(Boolean).join(", ");
  const sections = {
    Symptom: fenced(parts.symptom),
    "Also reported as": wordings.length > 0 && fenced(wordings.join("\n")),
    Frequency: `${parts.frequency}, by ${someOf(agents, 5)} (${marks}).`,
    Payload: parts.payload && fenced(parts.payload),
    "Remedy that the agent named": parts.remedies.length > 0 && fenced(parts.remedies.join("\n")),
    "Next step": parts.next_step,
  };
  const ids = theme.signals.map(({ shortId }) => inlineCode(shortId));
  const body = [
    ...Object.entries(sections).flatMap(([name, content]) => (content ? [`### ${name}\n${content}`] : [])),
    `frictiond ${ids.length > 1 ? "signals" : "signal"}: ${someOf(ids, 8)}`,
  ];
  return { title: inertTitle(theme.label, LIMITS.title), body: body.join("\n\n"), ...parts };
}

/** Title and body as one text to paste. As a heading the title would be Markdown, so its marks are escaped. */
export const asMarkdown = ({ title, body }: Draft): string => `# ${title.replace(/[\\<[`]/g, "\\$&")}\n\n${body}`;
