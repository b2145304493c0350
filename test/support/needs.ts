import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const programPath = (name) =>
  [...process.env.PATH.split(delimiter), "/usr/sbin"].map((folder) => join(folder, name)).find(existsSync);

/** Whether to skip tests for want of a program. In CI they run, and so fail. */
export function lacks(program, debianPackage = program) {
  if (process.env.CI || programPath(program)) return false;
  process.stderr.write(`Skipping the tests that need ${program}; on Debian, apt-get install ${debianPackage}.\n`);
  return true;
}
