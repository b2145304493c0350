import { FrictionError } from "../../src/errors.ts";
import type { Query, Sql } from "./connection.ts";

/** Each takes the schema to the next version. Add to the end, and never change one that has been released. */
const MIGRATIONS = [
  // Every writer of entries takes its numbers from `revision`, and so holds that row's lock until it commits. Numbers
  // therefore become visible in order, which those of a sequence do not, and a reader's cursor can't pass one by.
  // Lines are bytes, since text and jsonb refuse or rewrite some of what JSON may hold.
  // Documents are soon written again, so they are not worth compressing.
  `CREATE TABLE friction_head (
     only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
     schema_version integer NOT NULL,
     revision bigint NOT NULL
   );
   INSERT INTO friction_head (schema_version, revision) VALUES (0, 0);
   CREATE TABLE friction_entries (
     key bigint PRIMARY KEY,
     position bigint NOT NULL,
     amended bigint,
     line bytea NOT NULL
   );
   CREATE INDEX ON friction_entries (position);
   CREATE INDEX ON friction_entries (amended) WHERE amended IS NOT NULL;
   CREATE TABLE friction_state (name text PRIMARY KEY, tag uuid NOT NULL, body bytea NOT NULL);
   ALTER TABLE friction_state ALTER body SET STORAGE EXTERNAL`,
  "CREATE TABLE friction_records (name text, key text, body bytea NOT NULL, PRIMARY KEY (name, key))",
  `ALTER TABLE friction_head ADD decisions bigint NOT NULL DEFAULT 0;
   CREATE TABLE friction_history (position bigint PRIMARY KEY, line bytea NOT NULL)`,
];

/** "friction" in ASCII. */
const MIGRATION_LOCK = "x'6672696374696f6e'::bigint";

export function refuseNewer(version: number): void {
  if (version <= MIGRATIONS.length) return;
  throw new FrictionError(
    `The database has schema ${version}, and this frictiond knows only ${MIGRATIONS.length}. Upgrade frictiond.`,
  );
}

async function versionOf(query: Query): Promise<number> {
  // This reads pg_tables, since a lookup by name may answer from a cache that is older than our wait for the lock.
  const tables = await query(
    "SELECT FROM pg_tables WHERE tablename = 'friction_head' AND schemaname = ANY (current_schemas(false))",
  );
  if (tables.length === 0) return 0;
  const [head] = await query<{ schema_version: number }>("SELECT schema_version FROM friction_head");
  const version = head?.schema_version ?? 0;
  refuseNewer(version);
  return version;
}

/** Since PostgreSQL 15, only a database's owner may create tables in `public`. A role's own schema comes before it. */
async function refuseWithoutSchema(query: Query): Promise<void> {
  const [barred] = await query<{ role: string }>(
    "SELECT quote_ident(current_user) AS role WHERE has_schema_privilege(current_schema(), 'CREATE') IS NOT TRUE",
  );
  if (!barred) return;
  throw new FrictionError(
    `The role ${barred.role} may not create tables. Have the database's owner run this in it: CREATE SCHEMA AUTHORIZATION ${barred.role};`,
  );
}

/** Brings the schema up to date. Of replicas that start together, one does it and the rest wait. */
export async function migrate(sql: Sql): Promise<void> {
  if ((await versionOf(sql.query)) === MIGRATIONS.length) return;
  await sql.transaction(async (query) => {
    await query(`SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    const version = await versionOf(query);
    if (version === 0) await refuseWithoutSchema(query);
    for (const migration of MIGRATIONS.slice(version)) await query(migration);
    await query("UPDATE friction_head SET schema_version = $1", [MIGRATIONS.length]);
  });
}
