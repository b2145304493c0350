import { codeOf, messageOf } from "../../src/errors.ts";

/** A harness's sandbox may keep a command from the ledger. Its MCP servers run outside that sandbox. */
export function withWayOut(error: unknown, tool: string): string {
  // Node reports a folder that it can't make on a read-only file system as ENOENT.
  const isRefused = ["EROFS", "EACCES", "EPERM", "ENOENT"].includes(codeOf((error as Error).cause) ?? "");
  const advice = `If you are in a sandbox, call the MCP tool "${tool}" of the server "friction" instead.`;
  return isRefused ? `${messageOf(error)}\n${advice}` : messageOf(error);
}
