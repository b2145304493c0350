import { randomUUID } from "node:crypto";
import pg from "pg";
import { codeOf, FrictionError, messageOf } from "../../src/errors.ts";
import { SECOND } from "../../src/text/time.ts";

/** One with a name is planned once for each connection. */
export type Statement = string | { name: string; text: string };
export type Query = <Row>(statement: Statement, values?: unknown[], timeLimit?: number) => Promise<Row[]>;

/** Something that runs statements: a pool of connections, or one. Its failures are fit to show. */
export interface Sql {
  query: Query;
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T>;
}

export interface Address {
  config: pg.ClientConfig;
  /** "db.example.com:5432/friction" */
  name: string;
  password: string;
  /** Signs our notifications, since we need no waking for our own writes. */
  origin: string;
}

export const CHANNEL = "friction";
export const NOTIFY = `pg_notify('${CHANNEL}', current_setting('friction.origin'))`;
/** For a statement that has nothing to wait for. */
export const QUICK = 4 * SECOND;
const TIME_LIMIT = 15 * SECOND;

/**
 * The feed needs each statement to see the latest commits, and a replica that hangs must not keep its locks. The
 * planner takes an insert for millions of rows, and compiling it would cost half as much again as running it. A session
 * that waits for a lock doesn't notice that we have hung up, so without a limit they would use up the server's.
 */
export const sessionSettings = ({ origin }: Address): string =>
  `SET friction.origin = '${origin}'; SET default_transaction_isolation = 'read committed';
  SET idle_in_transaction_session_timeout = '5s'; SET tcp_user_timeout = '5s'; SET jit = off;
  SET statement_timeout = ${TIME_LIMIT}`;

/** An @ or # further on comes of a password that was not escaped, part of which would pass for the address. */
const URL_FORM = /^postgres(ql)?:\/\/[^/?#]*([/?][^@#]*)?$/;

export function addressOf(url: string): Address {
  const config = { connectionString: url, application_name: "frictiond", connectionTimeoutMillis: QUICK };
  let cause = "";
  try {
    const { host, port, database, password } = new pg.Client(config);
    if (URL_FORM.test(url))
      return { config, name: `${host}:${port}/${database}`, password: password ?? "", origin: randomUUID() };
  } catch (error) {
    // A certificate that the URL names may be missing. Other messages may quote the URL.
    if ((error as NodeJS.ErrnoException).syscall) cause = ` It names a file that can't be read (${codeOf(error)}).`;
  }
  throw new FrictionError(
    `FRICTION_DATABASE_URL is not usable.${cause} Its form is postgres://host:5432/database, with user:password@ before the host and any special characters in those percent-encoded.`,
  );
}

export function failure({ name, password }: Address, error: unknown): FrictionError {
  const cause = (messageOf(error) || (codeOf(error) ?? "no answer")).replace(/\.$/, "");
  // A short password may be a word of the message, such as the user's name, and masking it there would give it away.
  const safe = password.length > 8 ? cause.replaceAll(password, "[redacted]") : cause;
  // Only the code, since the driver's error is not masked.
  return new FrictionError(`Can't use PostgreSQL at ${name}: ${safe}.`, { cause: { code: codeOf(error) } });
}

export function queryOn(client: pg.ClientBase, address: Address): Query {
  return async (statement, values, timeLimit = TIME_LIMIT) => {
    const config = typeof statement === "string" ? { text: statement } : statement;
    const request = { ...config, values, query_timeout: timeLimit };
    try {
      return (await client.query(request)).rows;
    } catch (error) {
      throw failure(address, error);
    }
  };
}

/** If `work` fails, the caller drops the connection, which rolls back. */
export async function inTransaction<T>(query: Query, work: (query: Query) => Promise<T>): Promise<T> {
  await query("BEGIN");
  const result = await work(query);
  await query("COMMIT");
  return result;
}

/** Closes at once. A polite goodbye would wait on a server that hangs. */
export function hangUp(client: pg.Client): void {
  void client.end().catch(() => {});
  client.connection.stream.destroy();
}

/** A connection of its own, for what belongs to a session. `onLost` is called once it can no longer be used. */
export async function connect(address: Address, onLost: () => void): Promise<pg.Client> {
  const client = new pg.Client(address.config);
  client.on("error", onLost).on("end", onLost);
  await client.connect().catch((error) => {
    throw failure(address, error);
  });
  return client;
}
