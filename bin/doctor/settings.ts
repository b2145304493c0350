import { existsSync } from "node:fs";
import { type Finding, failed, passed } from "../../adapters/platform.ts";
import type { Settings } from "../../src/config/schema.ts";
import { messageOf } from "../../src/errors.ts";
import { showTime } from "../../src/text/time.ts";

/** The settings that a server starts with even when they can't work: the digest, lessons and the fleet. */
export async function checkSettings({ digest, lessons, fleet }: Settings, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const missingPaths = [...lessons.dirs, ...lessons.firings].filter((path) => !existsSync(path));
  const missingTokens = fleet.members.filter(({ token_env }) => token_env && !env[token_env]?.trim());
  return [
    ...(await checkDigest(digest)),
    ...missingPaths.map((path) => failed(`${path} does not exist`, "Correct it under lessons in the config.")),
    ...missingTokens.map(({ name, token_env }) =>
      failed(`${token_env} is not set`, `Set it to the token of the fleet member ${name}.`),
    ),
  ];
}

async function checkDigest(digest: Settings["digest"]): Promise<Finding[]> {
  if (digest.cron === undefined) return [];
  const { cronOf } = await import("../../src/insight/digest-schedule.ts");
  try {
    const next = cronOf(digest)?.nextRun();
    return next ? [passed(`The next digest is due at ${showTime(next.getTime())}`)] : [];
  } catch (error) {
    return [failed(messageOf(error), "Correct it in the config; until then no digest is posted.")];
  }
}
