import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import pg from "pg";

// The benchmark uses this too, so it has types and imports nothing of the test runner's.

export const HOW_TO_GET_POSTGRES = "PostgreSQL 14 or later is not installed; on Debian, apt-get install postgresql.";
export const PASSWORD = "correct-horse-battery";

const DEBIAN = "/usr/lib/postgresql";

export const postgresFolder: string | undefined = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN) : [])
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => join(DEBIAN, version, "bin")),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => existsSync(join(folder, "initdb")));

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** PostgreSQL refuses to run as root. */
export function unprivileged(): { uid: number; gid: number } | undefined {
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
}

/** A server of our own, in a temporary folder and on a free loopback port. */
export async function startPostgres() {
  if (!postgresFolder) throw new Error(HOW_TO_GET_POSTGRES);
  const program = (name: string) => join(postgresFolder as string, name);
  const cwd = mkdtempSync(join(tmpdir(), "friction-postgres-"));
  const user = unprivileged();
  if (user) chownSync(cwd, user.uid, user.gid);
  writeFileSync(join(cwd, "password"), PASSWORD, { mode: 0o644 });
  const options = { cwd, env: { LC_ALL: "C" }, ...user };
  const setUp = ["-D", "data", "-U", "friction", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync"];
  execFileSync(program("initdb"), setUp, options);

  const port = await freePort();
  const urlOf = (database: string) => `postgres://friction:${PASSWORD}@127.0.0.1:${port}/${database}`;
  let server: ChildProcess;
  let databases = 0;

  async function start(): Promise<void> {
    const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    server = spawn(program("postgres"), args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    await new Promise((resolve, reject) => {
      server.once("exit", () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
      server.stderr?.on("data", (text) => {
        log = (log + text).slice(-4000);
        if (log.includes("ready to accept connections")) resolve(undefined);
      });
    });
  }

  /** With no checkpoint, as in a crash. */
  async function stop(): Promise<void> {
    if (server.exitCode === null && server.kill("SIGQUIT")) await once(server, "exit");
  }

  await start();
  return {
    port,
    start,
    stop,
    /** The URL of a new, empty database. */
    async newDatabase(): Promise<string> {
      const name = `hub${++databases}`;
      await runSql(urlOf("postgres"), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    async remove(): Promise<void> {
      await stop();
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}

export async function runSql(url: string, statement: string): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}
