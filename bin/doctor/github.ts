import { type Finding, failed, passed } from "../../adapters/platform.ts";
import type { Core } from "../../src/core.ts";
import { configuredRepos } from "../../src/insight/issue-address.ts";
import type { TrackerError } from "../../src/insight/tracker.ts";
import { trackerFrom } from "../open-chat.ts";

/** The token, and each repository that the config names. With no token, issues are filed by link and nothing can fail. */
export async function checkGitHub(core: Core, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const github = trackerFrom(core, env);
  if (!github) return [];
  const repos = configuredRepos(core.settings);
  const refusal = await github.checkToken().catch(findingOf("FRICTION_GITHUB_TOKEN"));
  if (refusal) return [refusal];
  if (repos.length === 0) {
    return [failed("GitHub takes the token, but no repository is named", "Set friction.issue_repo in the config.")];
  }
  const check = (repo: string) =>
    github.checkAccess(repo).then(() => passed(`GitHub takes issues in ${repo}`), findingOf(repo));
  return Promise.all(repos.map(check));
}

/** A refusal's message ends in its fix. */
const findingOf = (subject: string) => (error: TrackerError) => {
  const [, cause = error.message, fix] = /^(.*\))\. (.+)$/.exec(error.message) ?? [];
  return failed(`${subject}: ${cause}`, fix ?? "Check the network and github.api_url, and try again later.");
};
