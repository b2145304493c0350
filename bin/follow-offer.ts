import { relative } from "node:path";
import type { Core } from "../src/core.ts";
import { repositoryOf } from "../src/files/repository.ts";
import { type Reply, reply, text } from "../src/reply.ts";
import { logsOfRepository } from "../src/sources/logs.ts";

/** Points out a log of the repository around this folder that is not followed. Empty if there is none. */
export function followOffer({ backlog }: Core, cwd: string): Reply {
  const { root } = repositoryOf(cwd);
  const log = logsOfRepository(root).find((one) => !backlog.ledgers.some(({ location }) => location === one.location));
  const command = `friction follow ${relative(cwd, root) || "."}`;
  return reply("done", [
    log && text(`This repository keeps ${relative(log.repo, log.location)}. To read it: ${command}`),
  ]);
}
