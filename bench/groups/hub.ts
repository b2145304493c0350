import { readFileSync } from "node:fs";
import pg from "pg";
import { openDatabase } from "../../adapters/postgres/database.ts";
import { remoteFrom } from "../../adapters/push/client.ts";
import { plainLog } from "../../bin/plain-log.ts";
import type { PushedLine } from "../../src/hub/protocol.ts";
import type { Remote } from "../../src/hub/push/remote.ts";
import { addAll } from "../../src/hub/push/send-entries.ts";
import { hashText } from "../../src/ledger/hash.ts";
import { splitLines } from "../../src/ledger/jsonl/line.ts";
import { createToken } from "../../src/tokens/tokens.ts";
import { HOW_TO_GET_POSTGRES, postgresFolder, runSql, startPostgres } from "../../test/support/postgres-server.ts";
import { type Group, median, timed } from "../measure.ts";
import { startServer } from "../server.ts";
import { corpus, makeSite } from "../site.ts";

const BATCH = 1000;
const RUNS = 3;

/** The hub has one replica, so it also announces the corpus, which is a storm of major signals. */
export const hub: Group = async function* () {
  if (!postgresFolder) {
    process.stderr.write(`The hub is not measured. ${HOW_TO_GET_POSTGRES}\n`);
    return;
  }
  // As a pusher has them: each decoded by itself, and with a hash for its id.
  const lines = splitLines(readFileSync(corpus("M")))
    .map((bytes) => bytes.toString().trimEnd())
    .map((text) => ({ id: hashText(text).toString(36), text }));
  const batches = Array.from({ length: lines.length / BATCH }, (_, n) => lines.slice(n * BATCH, (n + 1) * BATCH));
  const postgres = await startPostgres();
  const [ours, bare]: [number[], number[]] = [[], []];
  try {
    for (let run = 0; run < RUNS; run++) {
      ours.push(await ingestTime(await postgres.newDatabase(), batches));
      bare.push(await insertTime(await postgres.newDatabase(), batches));
    }
  } finally {
    await postgres.remove();
  }
  const common = { baseline: median(bare), against: "Bare batched inserts", target: { within: 3 } };
  yield { what: "Hub ingest on PostgreSQL, M", ours: median(ours), ...common };
};

/** As a pusher sends them: over HTTP to the whole server, which also folds each entry into its backlog. */
async function ingestTime(url: string, batches: PushedLine[][]): Promise<number> {
  const { state, store } = await openDatabase(url, plainLog());
  const { token } = await createToken(state, { kind: "push", name: "bench" }, Date.now());
  await store.close();
  const server = await startServer(makeSite("empty", {}), { FRICTION_DATABASE_URL: url });
  try {
    const remote = remoteFrom({ FRICTION_URL: server.url, FRICTION_PUSH_TOKEN: token }, new AbortController().signal);
    await remote.greet();
    return await timeToAdd(remote, batches);
  } finally {
    await server.stop();
  }
}

/** One INSERT of many rows for each batch, which passes over ids that are there already. Nothing is parsed. */
async function insertTime(url: string, batches: PushedLine[][]): Promise<number> {
  await runSql(url, "CREATE TABLE entries (id text PRIMARY KEY, line text NOT NULL)");
  const pool = new pg.Pool({ connectionString: url });
  const rows = Array.from({ length: BATCH }, (_, n) => `($${2 * n + 1}, $${2 * n + 2})`);
  const insert = `INSERT INTO entries VALUES ${rows} ON CONFLICT DO NOTHING`;
  const add = async (lines: PushedLine[]) => {
    const values = lines.flatMap(({ id, text }) => [id, text]);
    return (await pool.query(insert, values)).rowCount ?? 0;
  };
  return timeToAdd({ add }, batches).finally(() => pool.end());
}

/** Both sides get the same batches, with as many under way at once as a pusher keeps. */
const timeToAdd = (to: Pick<Remote, "add">, batches: PushedLine[][]) =>
  timed(() =>
    addAll(to, batches, (added, { length }) => {
      if (added !== length) throw new Error(`Only ${added} of ${length} entries were added.`);
    }),
  );
