import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { makeHome, put } from "./home.ts";
import { runSql } from "./postgres-server.ts";

const FIXTURES = join(import.meta.dirname, "../fixtures/released");
const HOME = "{{HOME}}";

export const RELEASES = readdirSync(FIXTURES).filter((name) => /^\d/.test(name));

const read = (home, ...path) => readFileSync(join(FIXTURES, ...path), "utf8").replaceAll(HOME, home.dir);

function copyInto(home, folder, rename = (name) => name) {
  for (const name of readdirSync(join(FIXTURES, folder), { recursive: true })) {
    if (statSync(join(FIXTURES, folder, name)).isFile()) put(home.path(rename(name)), read(home, folder, name));
  }
  return home;
}

/**
 * A scratch home that holds what a release's server left: in files, or in the empty database at `databaseUrl`.
 * With a fake Slack, the home points at it, and the fake holds the posts that the release made.
 */
export async function releasedHub(version, { databaseUrl = undefined, slack = undefined } = {}) {
  const folder = join(version, databaseUrl ? "database" : "files");
  const home = makeHome({ ...(databaseUrl && { FRICTION_DATABASE_URL: databaseUrl }), ...slack?.env });
  const facts = JSON.parse(read(home, folder, "facts.json"));
  const hex = (text) => Buffer.from(text).toString("hex");
  if (databaseUrl) await runSql(databaseUrl, read(home, folder, "hub.sql").replaceAll(hex(HOME), hex(home.dir)));
  else copyInto(home, join(folder, "hub"));
  // Under the release's low `max_entries`, its resolved entries would be archived once they are 30 days old.
  const friction = { ...facts.config.friction, max_entries: undefined };
  home.configure({ ...facts.config, friction, slack: { ...slack?.config.slack, ...facts.config.slack } });
  for (const post of slack ? facts.posts : []) slack.restorePost(post);

  /** The home of the machine "ci", as if the hub that it pushed to had always been at `url`. */
  function pusher(url) {
    const machine = makeHome({ FRICTION_URL: url, FRICTION_PUSH_TOKEN: facts.tokens.push });
    const digest = (text) => hash("sha256", text).slice(0, 24);
    const rename = (name) => name.replace("HUB", digest(`${url}\nci`)).replace("LEDGER", digest(machine.ledger));
    return copyInto(machine, join(folder, "pusher"), rename);
  }
  /** Starts at the moment that the release stopped, and runs on from there. */
  const startedAt = Date.now();
  const clock = () => facts.writtenAt + Date.now() - startedAt;
  return { home, facts, pusher, clock };
}

/** A scratch home whose ledger has a `.kept-*` file beside it, with one line that is not in the ledger yet. */
export const releasedKeptFile = (version) => copyInto(makeHome(), join(version, "kept"));
