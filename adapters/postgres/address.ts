import { randomUUID } from "node:crypto";
import pg from "pg";
import { codeOf, FrictionError } from "../../src/errors.ts";
import { type Address, connect, hangUp, QUICK, queryOn } from "./connection.ts";
import { NO_TLS, TLS_PARAMETERS, tlsChoices } from "./tls.ts";

/** A later @ or # means that the password was not escaped, and part of it would be taken for the address. */
const URL_FORM = /^(postgres(?:ql)?:\/\/[^/?#]*(?:\/[^?@#]*)?)(?:\?([^@#]*))?$/;

/** Finds a way to the database that works, and makes sure that it gives each connection a session of its own. */
export async function reach(url: string): Promise<Address> {
  const failures: Error[] = [];
  for (const address of addressesOf(url)) {
    const client = await connect(address, () => {}).catch((error) => void failures.push(error));
    if (client) return refuseSharedSessions(client, address).then(() => address);
    // Another kind of connection would meet the same silence.
    if (/timeout|ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(String(failures.at(-1)))) break;
  }
  throw failures.find(({ message }) => !message.includes(NO_TLS)) ?? failures[0];
}

function addressesOf(url: string): Address[] {
  let cause = "";
  try {
    const [, base, query] = URL_FORM.exec(url) ?? [];
    if (base) return addressesAt(base, new URLSearchParams(query));
  } catch (error) {
    // Other messages may quote the URL.
    if (error instanceof FrictionError) throw new FrictionError(`FRICTION_DATABASE_URL: ${error.message}`);
    if ((error as NodeJS.ErrnoException).syscall) cause = ` It names a file that can't be read (${codeOf(error)}).`;
  }
  throw new FrictionError(
    `FRICTION_DATABASE_URL is not usable.${cause} Its form is postgres://host:5432/database, with user:password@ before the host and any special characters in those percent-encoded.`,
  );
}

function addressesAt(base: string, parameters: URLSearchParams): Address[] {
  const choices = tlsChoices(parameters, process.env);
  for (const name of TLS_PARAMETERS) parameters.delete(name);
  const config = {
    connectionString: `${base}?${parameters}`,
    application_name: "frictiond",
    connectionTimeoutMillis: QUICK,
    enableChannelBinding: /^(prefer|require)$/.test(parameters.get("channel_binding") ?? ""),
  };
  const { host, port, database, password } = new pg.Client(config);
  const common = { name: `${host}:${port}/${database}`, password: password ?? "", origin: randomUUID() };
  const isUnixSocket = host.startsWith("/");
  return (isUnixSocket ? [false] : choices).map((ssl) => ({ ...common, config: { ...config, ssl } }));
}

/**
 * A pooler in transaction mode passes sessions from client to client, and with them the sender's lock. It tells nobody
 * its mode, so two connections take turns to ask which session they have. This closes `first`.
 */
async function refuseSharedSessions(first: pg.Client, address: Address): Promise<void> {
  const sessionOf = async (client: pg.Client) =>
    (await queryOn(client, address)<{ pid: number }>("SELECT pg_backend_pid() AS pid", undefined, QUICK))[0]?.pid;
  let second: pg.Client | undefined;
  try {
    // A pooler makes up the process id that it greets us with.
    if ((await sessionOf(first)) === (first as { processID?: number }).processID) return;
    second = await connect(address, () => {});
    const sessions = new Map<pg.Client, number | undefined>();
    // The turns are uneven, since a pooler may lend its sessions in rotation.
    for (const client of [first, first, second, first, second, second]) {
      const session = await sessionOf(client);
      const isKept = (sessions.get(client) ?? session) === session;
      sessions.set(client, session);
      if (isKept && sessions.get(first) !== sessions.get(second)) continue;
      throw new FrictionError(
        `${address.name} is a pooler in transaction mode, where two replicas would send every alert. Point FRICTION_DATABASE_URL at PostgreSQL itself, or at a pool with pool_mode = session.`,
      );
    }
  } finally {
    for (const client of second ? [first, second] : [first]) hangUp(client);
  }
}
