import { chownSync, cpSync } from "node:fs";
import { inject } from "vitest";
import { put } from "./home.ts";
import { launch } from "./process.ts";

export const isRoot = process.getuid() === 0;
const NOBODY = 65534;

/** Runs the built command without root's right to write anything: as nobody, from a copy that nobody may read. */
export async function asOrdinaryUser(home, ...args) {
  cpSync(inject("built"), home.path("built"), { recursive: true });
  // Of the packages that are not bundled, `doctor` loads this one.
  cpSync("node_modules/jsonc-parser", home.path("node_modules/jsonc-parser"), { recursive: true });
  // Node itself may lie where nobody can't start it, so it gives up root once it runs.
  put(home.path("drop-root.cjs"), isRoot ? `process.setgid(${NOBODY}); process.setuid(${NOBODY});` : "");
  for (const folder of isRoot ? ["", "built", ".local", ".local/share", ".local/share/friction"] : []) {
    chownSync(home.path(folder), NOBODY, NOBODY);
  }
  const command = ["--require", home.path("drop-root.cjs"), home.path("built/friction.js"), ...args];
  const running = launch(process.execPath, command, { env: home.env, cwd: home.dir });
  return { code: await running.exited, output: running.stdout + running.stderr };
}
