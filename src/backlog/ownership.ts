import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { repositoryName, repositoryOf, worktreesOf } from "../files/repository.ts";
import { mask } from "../text/secrets.ts";
import type { Author } from "./signal.ts";

/** What decides which entries are an agent's own. */
export interface Identity {
  name: string;
  /** The `id` of the repository that it works in, if that is on this machine. */
  repo?: string;
  /** It was given its name, as by `FRICTION_AGENT`. So was any agent with no `repo`. */
  isNamed?: boolean;
  /** The ledger that `FRICTION_LOG` names, which is this agent's alone. */
  ledger?: string;
}

/**
 * An agent's own entries, which are the only ones that may reach its context. An agent that was given a name owns what is
 * recorded under that name. Any other is a repository, and owns what was recorded there. Neither owns what another
 * machine pushed. Keep the function that this returns: what is counted for a scope is cached by its identity. It
 * notes in `folders` each answer of `isInRepository` that it went by.
 */
export function ownedBy(agent: Identity, folders = new Map<string, boolean>()): (origin: Author) => boolean {
  const name = mask(agent.name);
  const isOwn =
    agent.isNamed || !agent.repo ? (origin: Author) => origin.agent === name : recordedIn(agent.repo, name, folders);
  return (origin) => {
    if (origin.pushedBy !== "") return false;
    // Every agent writes to our ledger and to the vents, so the names of those files stand for nobody.
    if (origin.isAnonymous && origin.ledger.role !== "other") return origin.ledger.location === agent.ledger;
    return isOwn(origin);
  };
}

/** A quick test that is false only where `ownedBy` is. A bracket may be a mask's, and a workspace may lie in a worktree. */
export const mayBeOwnedBy = (
  { name }: Identity,
  { agent, workspace, isAnonymous }: Pick<Author, "agent" | "workspace" | "isAnonymous">,
): boolean => agent === name || isAnonymous || workspace !== "" || agent.includes("[");

function recordedIn(repo: string, name: string, folders: Map<string, boolean>): (origin: Author) => boolean {
  const maskedRepo = mask(repo);
  const isInside = (folder: string) => {
    if (folder === maskedRepo) return true;
    if (!folders.has(folder)) folders.set(folder, isInRepository(folder, repo));
    return folders.get(folder) as boolean;
  };
  return ({ agent, repo: given, workspace, sentBy, isAnonymous, ledger }) => {
    if (given) return agent === name && given === maskedRepo;
    // gptme and our earlier releases name an entry after its folder, which may be a worktree or lie deeper.
    if (workspace) return (agent === name || (!sentBy && agent === repositoryName(workspace))) && isInside(workspace);
    if (isAnonymous) return agent === name && isInside(dirname(ledger.location));
    // A local program wrote this for the agent by name. A token's holder may be in any repository of that name.
    return agent === name && !sentBy;
  };
}

/**
 * A relative path would be found from wherever the reader happens to stand. A deleted folder may have been a repository of
 * its own, so only a repository that still lists it as a worktree can claim it.
 */
export const isInRepository = (folder: string, repo: string | undefined): boolean =>
  repo !== undefined &&
  isAbsolute(folder) &&
  (existsSync(folder) ? repositoryOf(folder).id === repo : worktreesOf(repo).includes(folder));
