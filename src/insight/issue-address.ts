import type { Signal } from "../backlog/signal.ts";
import { counted } from "../backlog/tally.ts";
import { settingsFor } from "../config/defaults.ts";
import type { Settings } from "../config/schema.ts";
import type { Draft } from "./draft.ts";
import type { IssueRef } from "./tracker.ts";

/** Only ever from the config: the agents' own `issue_repo` if they all have the same, else the common one. */
export function repoFor(signals: readonly Signal[], settings: Settings): string {
  const origins = new Set(signals.flatMap(counted).map(({ origin }) => origin));
  const repos = Array.from(origins, ({ agent, repo }) => settingsFor(settings, { name: agent, repo }).issue_repo);
  const [only = settings.friction.issue_repo, ...others] = new Set(repos);
  return others.length === 0 ? only : settings.friction.issue_repo;
}

/** An API is at `api.HOST`, or on Enterprise Server at `HOST/api/v3`. */
function siteOf({ github }: Settings): string {
  const url = new URL(github.api_url);
  if (url.pathname === "/") url.hostname = url.hostname.replace(/^api\./, "");
  return url.origin;
}

export function newIssueUrl(repo: string, { title, body }: Draft, settings: Settings): string {
  // Parentheses and the like are encoded too, so the address survives inside a Markdown link.
  return `${siteOf(settings)}/${repo}/issues/new?${new URLSearchParams({ title, body })}`;
}

/** Undefined for an issue on another site. */
export function issueAt(url: string, settings: Settings): IssueRef | undefined {
  const [, site, repo = "", number] = /^(https?:\/\/[^/]+)\/([\w.-]+\/[\w.-]+)\/issues\/(\d{1,10})$/.exec(url) ?? [];
  return site === siteOf(settings) ? { repo, number: Number(number) } : undefined;
}

/** Each repository that the config names, once. */
export const configuredRepos = ({ friction, agents }: Settings): string[] => [
  ...new Set([friction, ...Object.values(agents)].flatMap(({ issue_repo }) => issue_repo || [])),
];

export const isConfiguredRepo = (repo: string, settings: Settings): boolean =>
  configuredRepos(settings).some((one) => one.toLowerCase() === repo.toLowerCase());
