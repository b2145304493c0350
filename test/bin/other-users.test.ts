import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { jsonLines, makeHome, put } from "../support/home.ts";
import { lacks } from "../support/needs.ts";
import { isRoot } from "../support/ordinary-user.ts";
import { freePort } from "../support/postgres-server.ts";
import { builtCommand, launch } from "../support/process.ts";

// The recipes in docs/deployment.md, with the users and mounts that systemd and Docker would arrange.

const [AGENT, SERVICE] = [61_001, 61_002];
if (!isRoot) process.stderr.write("Skipping the tests of other users' ledgers, which need root.\n");

/** An agent that has recorded an entry in its closed home, and a service that is told to follow its ledger. */
async function machine({ mount = undefined } = {}) {
  const [root, agent, service] = [makeHome(), makeHome(), makeHome()];
  for (const folder of [root.dir, inject("built")]) chmodSync(folder, 0o755);
  chownSync(agent.dir, AGENT, AGENT);
  const [app, mounted, folder] = [root.path("app"), root.path("ledgers"), dirname(agent.ledger)];
  for (const made of [app, mounted]) mkdirSync(made);
  const port = await freePort();
  service.configure({ ledgers: [mount ? `${mounted}/friction.jsonl` : agent.ledger], http: { port } });
  execFileSync("chown", ["-R", `${SERVICE}:${SERVICE}`, service.dir]);

  /** Node itself may lie where these users can't start it, so it gives up root once it runs. */
  function startAs(user, home, args, mounts = "") {
    const dropRoot = root.path(`${user}.cjs`);
    put(dropRoot, `process.setgroups([]); process.setgid(${user}); process.setuid(${user});`);
    const node = [process.execPath, "--require", dropRoot, `${app}/${relative(".", builtCommand())}`, ...args];
    const script = `set -e; mount --bind . ${app}; ${mounts} cd ${home.dir}; exec "$@"`;
    const env = { ...home.env, FRICTION_TOKEN: "the-operator-token-for-tests" };
    return launch("unshare", ["--mount", "sh", "-c", script, "sh", ...node], { env });
  }
  const finished = async (running) => ({ code: await running.exited, output: running.stdout + running.stderr });
  const start = (...args) => startAs(SERVICE, service, args, mount && `mount --bind -o ${mount} ${folder} ${mounted};`);
  const record = (summary) => finished(startAs(AGENT, agent, ["record", summary]));
  expect(await record("the build cache is stale")).toMatchObject({ code: 0 });

  const run = (...args) => finished(start(...args));
  return {
    ...{ agent, folder, port, start, record },
    /** Runs the commands that `doctor` printed as the agent, who owns the ledger. */
    follow(advice) {
      const commands = advice.match(/^ *setfacl .*/gm).join("\n");
      execFileSync("sh", ["-ec", commands.replaceAll(mounted, folder)], { uid: AGENT, gid: AGENT, cwd: "/" });
    },
    /** Checks that both fail or both work, and gives what `doctor` said. */
    async doctorAndResolve(works) {
      const doctor = await run("doctor");
      const resolve = await run("resolve", "build cache");
      const isResolved = "resolved_at" in jsonLines(agent.ledger)[0];
      expect([doctor.code === 0, resolve.code === 0, isResolved], doctor.output + resolve.output).toEqual([
        works,
        works,
        works,
      ]);
      return doctor.output;
    },
  };
}

describe.skipIf(!isRoot || lacks("setfacl", "acl"))("a ledger of another user", () => {
  test("under systemd, is closed until doctor's advice is followed, and then the server resolves in it", async () => {
    const { agent, folder, port, start, record, follow, doctorAndResolve } = await machine();
    follow(await doctorAndResolve(false));
    await doctorAndResolve(true);

    const server = start("serve");
    await expect.poll(() => server.stdout).toContain("is ready");
    await record("the linter hangs");
    const request = {
      method: "POST",
      headers: { authorization: "Bearer the-operator-token-for-tests", "content-type": "application/json" },
      body: JSON.stringify({ text: "resolve linter" }),
    };
    await (await fetch(`http://127.0.0.1:${port}/api/friction/command`, request)).text();
    expect(jsonLines(agent.ledger)[1]).toHaveProperty("resolved_at");
    expect([statSync(agent.ledger).uid, statSync(agent.ledger).mode & 0o007]).toEqual([AGENT, 0]);
    expect(readdirSync(folder)).toEqual(["friction.jsonl"]);
  });

  test("under systemd, looks the same to the service as to a doctor that is run with sudo", () => {
    const unit = readFileSync("deploy/frictiond.service", "utf8");
    expect(unit).not.toMatch(/^(ProtectHome|ProtectSystem=strict|ReadOnlyPaths|InaccessiblePaths|DynamicUser)/m);
  });

  test("in Docker, stays open after its agent has replaced it", async () => {
    const { agent, follow, doctorAndResolve } = await machine({ mount: "rw" });
    follow(await doctorAndResolve(false));
    const replace = `cat ${agent.ledger} > ${agent.ledger}.tmp; mv ${agent.ledger}.tmp ${agent.ledger}`;
    execFileSync("sh", ["-ec", replace], { uid: AGENT, gid: AGENT, cwd: "/" });
    await doctorAndResolve(true);
  });

  test.each([
    ["a group that may write only the file", "rw", 0o750, 0o660, undefined],
    ["a group that may only read it", "rw", 0o770, 0o640, "setfacl"],
    ["a folder that can be written but not listed", "rw", 0o730, 0o660, "setfacl"],
    ["a read-only mount", "ro", 0o770, 0o660, "without :ro"],
  ])("in Docker, with %s", async (_, mount, folderMode, fileMode, fix) => {
    const { agent, folder, doctorAndResolve } = await machine({ mount });
    for (const [path, mode] of [
      [folder, folderMode],
      [agent.ledger, fileMode],
    ]) {
      chownSync(path, AGENT, SERVICE);
      chmodSync(path, mode);
    }
    expect(await doctorAndResolve(!fix)).toContain(fix ?? "All is well");
  });
});
