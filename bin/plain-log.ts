import { type Log, logTo } from "../src/log.ts";
import { inert } from "../src/text/inert.ts";
import { mask } from "../src/text/secrets.ts";

const LABELS = { info: "", warn: "warning: ", error: "error: " };

/** A log for people to read. */
export function plainLog(write: (line: string) => unknown = (line) => process.stderr.write(`${line}\n`)): Log {
  return logTo((level, message) => write(LABELS[level] + inert(mask(message))));
}
