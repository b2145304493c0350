import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { makeCertificate } from "../../support/certificate.ts";
import { makeHome, put } from "../../support/home.ts";
import { lacks, programPath } from "../../support/needs.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { freePort, PASSWORD, postgresFolder, runSql, unprivileged } from "../../support/postgres-server.ts";
import { friction, launch } from "../../support/process.ts";
import { open } from "./rig.ts";

afterEach(() => vi.unstubAllEnvs());

const USES_TLS = "SELECT bool_and(ssl) AS ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE";

describeWithPostgres("a PostgreSQL that someone else runs", (postgres) => {
  it("tells a role that can't create in public what to ask for, and works once that is done", async () => {
    const admin = await postgres.newDatabase();
    await runSql(admin, `REVOKE CREATE ON SCHEMA public FROM public; CREATE ROLE "Hub-1" LOGIN PASSWORD '${PASSWORD}'`);
    const url = admin.replace("friction:", "Hub-1:");
    const refusal = () => open(url).catch(({ message }) => message);
    const advice = await refusal();
    await runSql(admin, "REVOKE ALL ON SCHEMA public FROM public");
    expect(await refusal()).toBe(advice);
    await runSql(admin, /CREATE SCHEMA[^;]*/.exec(advice)[0]);
    expect(await (await open(url)).state.list("")).toEqual([]);
  });

  it("says what to do when TLS is demanded of a server that has none, or the mode is misspelt", async () => {
    const url = await postgres.newDatabase();
    await expect(open(`${url}?sslmode=require`)).rejects.toThrow(/does not support SSL.*Turn TLS on/);
    await expect(open(`${url}?sslmode=required`)).rejects.toThrow(/sslmode must be/);
  });

  describe.skipIf(lacks("pgbouncer"))("behind PgBouncer", () => {
    async function pooled(settings) {
      const [direct, home, port] = [new URL(await postgres.newDatabase()), makeHome(), await freePort()];
      put(home.path("users"), `"friction" "${PASSWORD}"`);
      put(
        home.path("pool.ini"),
        `[databases]\n* = host=127.0.0.1 port=${direct.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n${settings.join("\n")}`,
      );
      chmodSync(home.dir, 0o755);
      const pooler = launch(programPath("pgbouncer"), ["pool.ini"], { cwd: home.dir, env: {}, ...unprivileged() });
      await expect.poll(() => pooler.stderr).toContain("process up");
      return { direct: direct.href, url: Object.assign(direct, { port }).href };
    }

    it.each([
      ["pool_mode = transaction"],
      ["pool_mode = transaction", "server_round_robin = 1"],
      ["pool_mode = statement"],
    ])("refuses %s %s before it changes anything", async (...settings) => {
      const { url, direct } = await pooled(settings);
      await expect(open(url)).rejects.toThrow(/transaction mode.*pool_mode = session/);
      await Promise.all([1, 2].map(() => runSql(url, "SELECT pg_sleep(0.1)")));
      await expect(open(url)).rejects.toThrow(/transaction mode/);
      expect(await runSql(direct, "SELECT FROM pg_tables WHERE tablename LIKE 'friction%'")).toEqual([]);
    });

    it("stops the server at its start in transaction mode", async () => {
      const home = makeHome({ FRICTION_DATABASE_URL: (await pooled(["pool_mode = transaction"])).url });
      home.configure();
      const { code, stdout, stderr } = await friction(home, ["serve"]);
      expect(code).not.toBe(0);
      expect(stdout + stderr).toContain("pool_mode = session");
    });

    it("has one sender in session mode, and another once that one has gone", async () => {
      const { url } = await pooled(["pool_mode = session"]);
      const [first, second] = await Promise.all([1, 2].map(async () => (await open(url)).openSenderLock()));
      onTestFinished(second.end);
      expect([await first.tryTake(), await second.tryTake()]).toEqual([true, false]);
      first.end();
      await expect.poll(second.tryTake).toBe(true);
    });
  });
});

describeWithPostgres("a PostgreSQL that demands TLS", (postgres) => {
  describe.skipIf(lacks("openssl"))("with a certificate from an authority of its own", () => {
    const files = {};
    beforeAll(async () => {
      const url = await postgres.newDatabase();
      const [{ data_directory: data }] = await runSql(url, "SHOW data_directory");
      const { cert, key } = makeCertificate(data, "server", "IP:127.0.0.1");
      chownSync(key, statSync(data).uid, statSync(data).gid);
      Object.assign(files, { RIGHT: cert, WRONG: makeCertificate(data, "other", "IP:127.0.0.1").cert });
      await runSql(url, "ALTER SYSTEM SET ssl = on");
      writeFileSync(join(data, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
      await postgres.stop();
      await postgres.start();
      files.url = url;
    });
    const urlWith = (query, host = "127.0.0.1") =>
      `${files.url.replace("127.0.0.1", host)}?${query.replace(/RIGHT|WRONG/, (name) => files[name])}`;

    it.each([
      ["", true],
      ["sslmode=allow", true],
      ["sslmode=prefer", true],
      ["sslmode=require", true],
      ["sslmode=require&channel_binding=require", true],
      ["sslmode=require&sslrootcert=RIGHT", true, "localhost"],
      ["sslmode=verify-ca&sslrootcert=RIGHT", true, "localhost"],
      ["sslmode=verify-full&sslrootcert=RIGHT", true],
      ["sslmode=disable", /no encryption/],
      ["sslmode=require&sslrootcert=WRONG", /sslrootcert=\/its\/path/],
      ["sslmode=verify-ca", /needs sslrootcert/],
      ["sslmode=verify-full", /sslrootcert=\/its\/path/],
      ["sslmode=verify-full&sslrootcert=RIGHT", /host name that it lists/, "localhost"],
    ])("does as psql does with ?%s", async (query, expected, host) => {
      const [url, { dir }] = [urlWith(query, host), makeHome()];
      vi.stubEnv("HOME", dir);
      const psql = spawnSync(join(postgresFolder, "psql"), [url, "-c", "SELECT"], { env: { HOME: dir } });
      expect(psql.status === 0).toBe(expected === true);
      if (expected !== true) return expect(open(url)).rejects.toThrow(expected);
      await open(url);
      const sessions = await runSql(urlWith("sslmode=no-verify"), `${USES_TLS} application_name = 'frictiond'`);
      expect(sessions).toEqual([{ ssl: true }]);
    });

    it("checks the authority and the name with sslrootcert=system", async () => {
      await expect(open(urlWith("sslrootcert=system"))).rejects.toThrow(/sslrootcert=\/its\/path/);
      vi.stubEnv("SSL_CERT_FILE", files.RIGHT);
      await open(urlWith("sslmode=verify-full&sslrootcert=system"));
      await expect(open(urlWith("sslmode=require&sslrootcert=system", "localhost"))).rejects.toThrow(/host name/);
    });

    it("takes PGSSLMODE and psql's own root.crt", async () => {
      const home = makeHome();
      vi.stubEnv("HOME", home.dir).stubEnv("PGSSLMODE", "require");
      put(home.path(".postgresql/root.crt"), readFileSync(files.WRONG));
      await expect(open(urlWith(""))).rejects.toThrow(/self.signed/);
    });

    it("names a wrong password, and not the refusal of the attempt without TLS", async () => {
      await expect(open(urlWith("").replace(PASSWORD, "wrong"))).rejects.toThrow(/password authentication failed/);
    });
  });
});
