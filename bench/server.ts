import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { connect } from "./client.ts";
import type { Usage } from "./probe.ts";
import { COMMAND, type Site, TOKEN } from "./site.ts";

/** Starts a Node program and waits for it to print "ready". If it ends before it is stopped, so does the group. */
export async function startProgram(args: string[], env: NodeJS.ProcessEnv) {
  const began = performance.now();
  const child = spawn(process.execPath, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const kill = () => child.kill();
  const fail = (code: number | null, signal: string | null) => {
    throw new Error(`${args.join(" ")} ended by itself, with ${signal ?? `exit code ${code}`}.`);
  };
  process.once("exit", kill);
  child.once("exit", fail);
  const lines = createInterface(child.stdout);
  const next = (wanted: RegExp) =>
    new Promise<string>((resolve) => {
      const look = (line: string) => {
        const [found] = wanted.exec(line) ?? [];
        if (!found) return;
        lines.off("line", look);
        resolve(found);
      };
      lines.on("line", look);
    });
  const url = next(/http:\/\/127\.0\.0\.1:\d+/);
  await next(/ready$/);
  async function stop(): Promise<void> {
    process.off("exit", kill);
    child.off("exit", fail).kill();
    await once(child, "exit");
  }
  return { child, readyMs: performance.now() - began, url, next, stop };
}

/** `friction serve`, with a connection to its API as the operator. */
export async function startServer(site: Site, env: object = {}, flags: string[] = []) {
  const args = [...flags, "--import", join(import.meta.dirname, "probe.js"), COMMAND, "serve"];
  const { child, readyMs, next, stop, ...program } = await startProgram(args, { ...site.env, ...env });
  const url = await program.url;
  const api = connect(url, TOKEN);
  return {
    url,
    api,
    readyMs,
    async command(text: string): Promise<void> {
      const { outcome, blocks } = JSON.parse(await api.call("/api/friction/command", JSON.stringify({ text })));
      if (outcome !== "done") throw new Error(`"${text}" gave ${outcome}: ${JSON.stringify(blocks)}`);
    },
    async usage(): Promise<Usage> {
      child.kill("SIGUSR2");
      return JSON.parse(await next(/(?<=^usage ).*/));
    },
    stop: () => api.close().then(stop),
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
