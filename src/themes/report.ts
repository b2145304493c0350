import { SUMMARY_LIMIT } from "../ledger/entry.ts";

/** Whether a summary is only the start of what the agent wrote. */
export const isCut = (summary: string): boolean => summary.endsWith("…") || summary.length === SUMMARY_LIMIT;

/** Whether the detail opens with the summary, as it does where the summary was cut from a longer text. */
export const continues = (summary: string, detail: string): boolean =>
  detail.trimStart().startsWith(summary.replace(/…$/, "").trimEnd());

/** All that an entry says, with nothing said twice. */
export const wholeReport = (summary: string, detail: string): string =>
  continues(summary, detail) ? detail : `${summary}\n${detail}`;
