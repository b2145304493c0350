import type { webApi } from "@slack/bolt";
import type { Log } from "../../src/log.ts";
import { SECOND } from "../../src/text/time.ts";
import { within } from "../../src/within.ts";
import { explained, failureOf } from "./failure.ts";

export const ZONE_SCOPE = "users:read";
const LONGEST_WAIT = 2 * SECOND;

/** A command does not carry its sender's time zone. It is looked up only when one holds a date, which is rare. */
export function zoneOf(users: webApi.WebClient["users"], user: string, log: Log): Promise<string | undefined> {
  const lookup = users.info({ user }).then(
    (answer) => answer.user?.tz,
    (error) =>
      void log.warn(`can't read a user's time zone, so digest.timezone is used: ${explained(failureOf(error))}`),
  );
  return within(LONGEST_WAIT, lookup);
}
