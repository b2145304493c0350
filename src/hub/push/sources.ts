import { existsSync } from "node:fs";
import type { Paths } from "../../config/paths.ts";
import type { Settings } from "../../config/schema.ts";
import { FrictionError } from "../../errors.ts";
import { discoverLedgers } from "../../ledger/discover.ts";
import { archivePath } from "../../ledger/jsonl/archive.ts";
import { fingerprintOf, type Greeting } from "../protocol.ts";
import type { Source } from "./local-ledgers.ts";

export interface Place {
  paths: Paths;
  settings: Settings;
  /** What this machine is called where the token does not say. */
  hostname: string;
  /** From this machine's state: "" unless a hub runs here. */
  hubId: string;
}

/** The ledgers to push: all of this machine's, but for any that the hub follows by itself. */
export function sourcesFor({ machine, follows }: Greeting, { paths, settings, hostname, hubId }: Place): Source[] {
  const placeOnHub = (location: string) => follows.indexOf(fingerprintOf(hubId, location));
  if (placeOnHub(paths.ledger) === 0) {
    throw new FrictionError(`FRICTION_URL is this machine's own server, which follows ${paths.ledger} already.`);
  }
  const files = discoverLedgers(paths, settings).filter(({ location }) => placeOnHub(location) < 0);
  return files.flatMap(({ location, name, role, log }) => {
    // On a hub, "local" would say nothing.
    const agent = role === "own" && name === "local" ? machine || hostname : name;
    const archive = archivePath(location);
    const archived = role === "own" && existsSync(archive) ? [{ location: archive, agent, isArchive: true }] : [];
    return [{ location, agent, isArchive: false, log }, ...archived];
  });
}
