import { accessSync, closeSync, constants, existsSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { shellLine } from "../../adapters/hooks/setup/launcher.ts";
import { codeOf, fileError } from "../../src/errors.ts";
import { Editor } from "../../src/ledger/jsonl/editor.ts";

/** Takes the lock and opens the ledger just as a resolve does, so that the two fail together. It changes no line. */
export async function rehearseResolve(
  ledger: string,
  state: string,
): Promise<{ text: string; fix: string } | undefined> {
  try {
    await new Editor(ledger, state).exclusively(async () => closeSync(openSync(ledger, "r+")));
    return undefined;
  } catch (error) {
    return { text: fileError("write", ledger, error).message, fix: fixFor(ledger, codeOf(error)) };
  }
}

function fixFor(ledger: string, code: string | undefined): string {
  if (code === "EROFS") return "Mount its folder for writing: without :ro in Docker, in ReadWritePaths= under systemd.";
  if (code !== "EACCES") return "Make it a file that this user may read and write, or name another.";
  const grant = (rights: string, paths: string[]) =>
    shellLine({ command: "setfacl", args: ["-m", rights, ...paths], env: {} });
  const [user, folder] = [`u:${process.getuid?.()}`, dirname(ledger)];
  const closed = foldersAbove(folder).filter((above) => !may(above, constants.X_OK));
  return [
    "Run this as its owner or root. For a container, run it on the host, with the host's paths.",
    ...(closed.length > 0 ? [grant(`${user}:x`, closed)] : []),
    // The folder's default passes the right on to a ledger that its agent replaces.
    grant(`${user}:rwx,d:${user}:rw`, [folder]),
    grant(`${user}:rw`, [ledger]),
  ].join("\n");
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [...foldersAbove(dirname(path)), dirname(path)];

function may(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** Why files can't be made in a folder, or it can't be made if it is missing. */
export function unwritable(folder: string): string | undefined {
  if (!existsSync(folder) && dirname(folder) !== folder) return unwritable(dirname(folder));
  try {
    if (!statSync(folder).isDirectory()) return `Can't write in ${folder}: it is not a folder`;
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch (error) {
    return fileError("write", folder, error).message;
  }
}
