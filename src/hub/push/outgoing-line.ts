import { withFields } from "../../ledger/amend.ts";
import { LINE_LIMIT, SUMMARY_LIMIT } from "../../ledger/entry.ts";
import { maskLine } from "../../ledger/mask-line.ts";
import type { StoredLine } from "../../ledger/store.ts";
import { clipCodePoints } from "../../text/clip.ts";
import { mask } from "../../text/secrets.ts";
import type { PushedLine } from "../protocol.ts";

/** The line as it leaves this machine: masked, and with an agent, which on the hub its ledger can't lend it. */
export function outgoingText({ text, entry }: StoredLine, agent: string): string {
  const masked = maskLine(text.trim());
  return entry.agent === "" ? withFields(masked, { agent: mask(agent) }) : masked;
}

/** For a stamp, later on. */
const SPARE_BYTES = 4096;
/** Without these the hub would refuse the line, or not know when it happened or by whom. */
const NEEDED = ["summary", "message", "ts", "timestamp", "agent"];

/**
 * The same line, unless what the hub adds would take it past a ledger's limit. Then its longest field is cut, or left
 * out if that is not enough, and so on. To refuse it would lose the whole entry with a machine that vanishes.
 */
export function fitted(
  line: PushedLine,
  storedForm: (line: PushedLine) => string,
): { line: PushedLine; cut: string[] } {
  const cut: string[] = [];
  // A character takes up to three bytes, and the hub may repeat a field.
  if (8 * line.text.length < LINE_LIMIT) return { line, cut };
  const excessOf = (text: string) => Buffer.byteLength(storedForm({ id: line.id, text })) - LINE_LIMIT;
  let { text } = line;
  let excess = excessOf(text);
  if (excess <= 0) return { line, cut };
  const longestFirst = Object.entries(JSON.parse(text))
    .map(([name, value]): [string, string] => [name, typeof value === "string" ? value : JSON.stringify(value)])
    .sort((a, b) => b.join().length - a.join().length);
  for (const [name, value] of longestFirst) {
    const kept = Math.max([...value].length - excess - SPARE_BYTES, NEEDED.includes(name) ? SUMMARY_LIMIT : 0);
    const shorter = kept > 0 ? clipCodePoints(value, kept) : undefined;
    if (shorter === value) continue;
    text = withFields(text, { [name]: shorter });
    cut.push(name);
    excess = excessOf(text);
    if (excess <= 0) break;
  }
  return { line: { id: line.id, text }, cut };
}
