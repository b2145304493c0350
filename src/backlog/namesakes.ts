import { repositoryName } from "../files/repository.ts";
import type { Origin } from "./signal.ts";

/** Knows which repositories share a name, so that operators can be shown `clientA/app` and `clientB/app`. */
export class Namesakes {
  readonly #byName = new Map<string, { paths: Set<string>; depth?: number }>();

  add({ agent, repo, workspace }: Origin): void {
    const path = repo || workspace;
    if (path === "" || repositoryName(path) !== agent) return;
    const group = this.#byName.get(agent) ?? { paths: new Set<string>() };
    if (!group.paths.has(path)) this.#byName.set(agent, { paths: group.paths.add(path) });
  }

  isShared(name: string): boolean {
    return (this.#byName.get(name)?.paths.size ?? 0) > 1;
  }

  /** The agent's name, after as many folders as tell its repository from the others of that name. */
  labelOf({ agent, repo }: Origin): string {
    const group = this.#byName.get(agent);
    if (!group?.paths.has(repo) || group.paths.size === 1) return agent;
    group.depth ??= depthThatSeparates([...group.paths]);
    return ending(repo, group.depth);
  }
}

const ending = (path: string, depth: number) => path.split(/[\\/]/).slice(-depth).join("/");

const MOST_FOLDERS = 8;

function depthThatSeparates(paths: string[]): number {
  let depth = 2;
  while (depth < MOST_FOLDERS && new Set(paths.map((path) => ending(path, depth))).size < paths.length) depth++;
  return depth;
}
