import { repositoryName } from "../files/repository.ts";
import type { Origin } from "./signal.ts";

interface Group {
  origins: Origin[];
  paths: Set<string>;
  /** The last `depth` folders of each path. */
  endings: Set<string>;
  depth: number;
}

const MOST_FOLDERS = 8;

/** Labels repositories that share a name with as many folders as tell them apart: `clientA/app` and `clientB/app`. */
export class Namesakes {
  readonly #byName = new Map<string, Group>();
  /** Labels that have been replaced. Whoever counted by them must count again, and then clear this. */
  readonly outdated = new Set<string>();

  add(origin: Origin): void {
    const path = origin.repo || origin.workspace;
    if (path === "" || repositoryName(path) !== origin.agent) return;
    const group: Group = this.#byName.get(origin.agent) ?? {
      origins: [],
      paths: new Set(),
      endings: new Set(),
      depth: 1,
    };
    this.#byName.set(origin.agent, group);
    group.paths.add(path);
    group.endings.add(ending(path, group.depth));
    const { depth } = group;
    while (group.endings.size < group.paths.size && group.depth < MOST_FOLDERS) {
      group.depth++;
      group.endings = new Set(Array.from(group.paths, (one) => ending(one, group.depth)));
    }
    const relabelled = group.depth > depth ? group.origins : [];
    for (const { label } of relabelled) this.outdated.add(label);
    // A workspace may be a worktree or lie deeper, so it is no sure name for a repository.
    if (origin.repo) group.origins.push(origin);
    for (const one of [...relabelled, origin])
      if (one.repo && group.depth > 1) one.label = ending(one.repo, group.depth);
  }
}

const ending = (path: string, depth: number) => path.split(/[\\/]/).slice(-depth).join("/");
