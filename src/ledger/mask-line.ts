import { MASK, mask } from "../text/secrets.ts";
import { serialise } from "./compose.ts";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/y;
const COLON = /\s*:\s*/y;

/** A line of valid JSON with the secrets in its strings masked, and all else exactly as it was. */
export function maskLine(line: string): string {
  let [result, copied, secretAt] = ["", 0, -1];
  // A loop, since `replace` would call back for each string and rebuild a line that mostly stays as it is.
  for (let start = line.indexOf('"'); start >= 0; start = line.indexOf('"', STRING.lastIndex)) {
    STRING.lastIndex = start;
    if (!STRING.test(line)) break;
    const token = line.slice(start, STRING.lastIndex);
    COLON.lastIndex = STRING.lastIndex;
    const name = COLON.test(line) ? readName(token) : undefined;
    const masked = name?.masked ?? (start === secretAt && token !== '""' ? `"${MASK}"` : maskString(token));
    if (name?.marksSecret) secretAt = COLON.lastIndex;
    if (masked === token) continue;
    result += line.slice(copied, start) + masked;
    copied = STRING.lastIndex;
  }
  return result + line.slice(copied);
}

function maskString(token: string): string {
  const text: string = token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
  const masked = mask(text);
  return masked === text ? token : serialise([masked]).slice(1, -1);
}

/** The same few names stand on every line. */
const names = new Map<string, { masked: string; marksSecret: boolean }>();

function readName(token: string) {
  const known = names.get(token);
  if (known) return known;
  const name = { masked: maskString(token), marksSecret: mask(`${token.slice(-80)}:"x"`).endsWith(`"${MASK}"`) };
  if (token.length < 80 && names.size < 1000) names.set(token, name);
  return name;
}
