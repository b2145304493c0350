import { findSecrets } from "../text/secrets/find.ts";
import { strengthOf } from "../text/secrets/names.ts";
import { MASK, mask } from "../text/secrets.ts";
import { serialise } from "./compose.ts";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/y;
const COLON = /\s*:\s*(?:\[\s*)?/y;
/** How much of the line on each side of a value can say that it is a secret. */
const AROUND = 160;

/** A line of valid JSON with the secrets in its strings masked, and all else exactly as it was. */
export function maskLine(line: string): string {
  const masked = maskStrings(line);
  // A mask in a field's name can change what that name says of its value.
  return masked === line ? line : maskStrings(masked);
}

function maskStrings(line: string): string {
  let [result, copied, suspectAt] = ["", 0, -1];
  // A loop, since `replace` would call back for each string and rebuild a line that mostly stays as it is.
  for (let start = line.indexOf('"'); start >= 0; start = line.indexOf('"', STRING.lastIndex)) {
    STRING.lastIndex = start;
    if (!STRING.test(line)) break;
    const end = STRING.lastIndex;
    const token = line.slice(start, end);
    COLON.lastIndex = end;
    const name = COLON.test(line) ? readName(token) : undefined;
    const masked =
      name?.masked ?? (start === suspectAt && isSecretHere(line, start, end) ? `"${MASK}"` : maskString(token));
    if (name?.isSuspect) suspectAt = COLON.lastIndex;
    if (masked === token) continue;
    result += line.slice(copied, start) + masked;
    copied = end;
  }
  return result + line.slice(copied);
}

function maskString(token: string): string {
  const text: string = token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
  const masked = mask(text);
  return masked === text ? token : serialise([masked]).slice(1, -1);
}

/** Whether the fields around a string make all of it a secret, as in `{"name": "DB_PASSWORD", "value": "…"}`. */
function isSecretHere(line: string, start: number, end: number): boolean {
  const before = line.slice(Math.max(0, start - AROUND), start);
  const found = findSecrets(before + line.slice(start, end + AROUND));
  return found.some((span) => span.start === before.length + 1 && span.end === before.length + end - start - 1);
}

/** The same few names stand on every line. */
const names = new Map<string, { masked: string; isSuspect: boolean }>();

function readName(token: string) {
  const known = names.get(token);
  if (known) return known;
  const isSuspect = /^"value"$/i.test(token) || strengthOf(token.slice(1, -1).slice(-80), '"', '":"') !== undefined;
  const name = { masked: maskString(token), isSuspect };
  if (token.length < 80 && names.size < 1000) names.set(token, name);
  return name;
}
